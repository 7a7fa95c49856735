"""What the server needs of the machine that it runs on."""
