"""What a person is told instead of a traceback."""

from collections.abc import Container, Iterator
from contextlib import contextmanager


class Mistake(Exception):
    """What the person did will not do, and nothing has changed. The text says why."""


class Failure(Exception):
    """What the person asked for cannot be done. The text says why, in their language."""


@contextmanager
def refusal_is_mistake(but: Container[int] = ()) -> Iterator[None]:
    """`but` has the reasons that the caller deals with."""
    # The terminal's first page has this module, and must not wait for gRPC.
    from elf_rules import Refusal
    from elf_sdk import Refused, Unreachable
    from elf_words.refusals import explain

    try:
        yield
    except (Refused, Refusal, Unreachable) as error:
        if isinstance(error, Refused) and error.reason in but:
            raise
        raise Mistake(explain(error)) from None
