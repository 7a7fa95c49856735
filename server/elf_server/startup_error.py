"""Why the server cannot start, or cannot make a backup."""


class StartupError(Exception):
    """The text is a sentence for the host that names the cause and the way out."""
