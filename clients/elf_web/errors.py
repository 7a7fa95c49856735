"""What a guest or the host is told instead of a traceback."""


class Mistake(Exception):
    """Its text is a sentence for the guest, and nothing has changed."""


class Failure(Exception):
    """`elf-web` cannot run. Its text is a sentence for the host."""
