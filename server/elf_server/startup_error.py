"""Why the server cannot start."""


class StartupError(Exception):
    """The text is a sentence for the host that names the cause and the way out."""
