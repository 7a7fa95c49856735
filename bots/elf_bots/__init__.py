"""Strategies and the tools around them. Only the names here are public."""

from elf_bots.strategy import Strategy

__all__ = ["Strategy"]
