"""Reinforcement learning: `elf_steine_v1`, which is public, and the expert's `training`."""
