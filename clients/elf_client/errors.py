"""The ways in which a page ends without an answer, or does not take one."""


class Back(Exception):
    """The player wants the page before."""


class Quit(Exception):
    """The player wants to end the program."""


class Mistake(Exception):
    """What the player did will not do. The text says why, and the page stays."""


class Failure(Exception):
    """What the player asked for cannot be done. The text says why, in their language."""
