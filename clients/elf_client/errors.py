"""The ways in which a page ends without an answer."""


class Back(Exception):
    """The player wants the page before."""


class Quit(Exception):
    """The player wants to end the program."""
