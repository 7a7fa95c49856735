"""Finding, starting and visiting servers."""
