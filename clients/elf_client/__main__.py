from elf_client.cli import main

main()
