"""One table: its members, its game, its clocks and its streams."""
