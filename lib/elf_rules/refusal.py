"""The one way to say no."""

from elf import v1 as pb


class Refusal(Exception):
    """A request that is not allowed. Nothing has changed.

    `reason` is from reason.proto, which also lists the keys of `details`. The text is a sentence
    that names the cause and the way out.
    """

    def __init__(self, reason: pb.Reason.ValueType, message: str, **details: str | int) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message
        self.details = {key: str(value) for key, value in details.items()}

    def __str__(self) -> str:
        return self.message


def illegal(message: str) -> Refusal:
    return Refusal(pb.REASON_ILLEGAL_MOVE, message)
