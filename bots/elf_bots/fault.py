"""What a strategy can do wrong, in words for its author."""

import sysconfig
import traceback
from contextlib import suppress
from pathlib import Path

from google.protobuf import text_format

from elf import v1 as pb

_NOT_THE_AUTHORS = ("<", sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))


class StrategyFault(Exception):
    """A strategy raised or broke the rules. The text completes "The strategy ..."."""


def illegal_move(move: pb.Move, refusal: str) -> StrategyFault:
    shown = text_format.MessageToString(move, as_one_line=True, use_short_repeated_primitives=True)
    return StrategyFault(f"made the illegal move {{{shown[:200]}}}. {refusal}")


def describe_error(error: BaseException) -> str:
    """The error on one line, with the last place in the author's own code that led to it."""
    text = type(error).__name__
    with suppress(Exception):  # Its __str__ is the author's too.
        text = " ".join(f"{text}: {error}".split()).rstrip(":.")[:300]
    frames = traceback.extract_tb(error.__traceback__)[1:]  # The first is the one that caught.
    ours = str(Path(__file__).parent)
    own = [frame for frame in frames if not frame.filename.startswith((*_NOT_THE_AUTHORS, ours))]
    if isinstance(error, SyntaxError) or not frames:  # A syntax error names its place itself.
        return f"{text}."
    frame = (own or frames)[-1]
    return f"{text} ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})."
