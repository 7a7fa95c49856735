from elf_web.cli import main

main()
