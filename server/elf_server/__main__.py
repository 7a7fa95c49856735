from elf_server.cli import main

main()
