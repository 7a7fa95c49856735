from elf_bots.rl.training.cli import main

main()
