"""Reinforcement learning. Only the module `elf_steine_v0` is public."""

from elf_bots.extras import need_extra

need_extra("rl", "The training environment")
