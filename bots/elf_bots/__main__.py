"""`python -m elf_bots` is `elf-bot`."""

from elf_bots.cli import main

main()
