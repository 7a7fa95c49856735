"""The terminal client. Nothing in this package is public API."""
