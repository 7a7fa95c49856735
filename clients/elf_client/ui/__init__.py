"""What every page rests on: text, commands, and the two terminals that can show a page."""
