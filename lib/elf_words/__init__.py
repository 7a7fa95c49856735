"""What every client says, in each language. It knows no terminal. All of it is private."""
