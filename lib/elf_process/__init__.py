"""What every command needs of its machine: signals, children, files and rates. All is private."""
