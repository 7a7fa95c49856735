"""Trains the expert's network on `batch_env`. Run `python -m elf_bots.rl.training --help`."""
