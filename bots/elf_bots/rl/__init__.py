"""Reinforcement learning. Only the modules `elf_steine_v0` and `elf_steine_v1` are public."""

from elf_bots.extras import need_extra

need_extra("rl", "The training environment")
