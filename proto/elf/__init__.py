"""The protobuf packages of Elf Steine."""
