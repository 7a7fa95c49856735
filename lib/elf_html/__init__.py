"""The game's look in a browser: templates and a stylesheet. It knows no HTTP, and is private."""
