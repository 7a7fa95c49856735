"""What a strategy can do wrong, in words for its author."""

import sysconfig
import traceback
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path
from types import FrameType

from google.protobuf import text_format

from elf import v1 as pb

HEADER = "Traceback (most recent call last):\n"
TRACEBACK_LETTERS = 3000
_NOT_THE_AUTHORS = "<", *map(sysconfig.get_path, ("stdlib", "purelib")), str(Path(__file__).parent)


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
    if isinstance(error, SyntaxError) or not frames:  # A syntax error names its place itself.
        return f"{text}."
    frame = (list(filter(_is_the_authors, frames)) or frames)[-1]
    return f"{text} ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})."


def traceback_of(error: BaseException | None) -> str:
    """As Python prints it, from the author's own code on. It is empty without an error."""
    if error is None:
        return ""
    told = traceback.TracebackException.from_exception(error)
    told.stack = _from_the_authors(told.stack[1:])
    return _cut("".join(told.format()))


def traceback_of_frame(frame: FrameType | None) -> str:
    """The same for a strategy that is still running there."""
    frames = traceback.extract_stack(frame)
    ours = [n for n, each in enumerate(frames) if each.filename.startswith(_NOT_THE_AUTHORS[-1])]
    lines = _from_the_authors(frames[min(ours, default=0) :]).format()
    return _cut("".join([HEADER, *lines])) if lines else ""


def _from_the_authors(frames: list[traceback.FrameSummary]) -> traceback.StackSummary:
    own = list(dropwhile(lambda frame: not _is_the_authors(frame), frames))
    return traceback.StackSummary.from_list(own or frames)


def _is_the_authors(frame: traceback.FrameSummary) -> bool:
    return not frame.filename.startswith(_NOT_THE_AUTHORS)


def _cut(text: str) -> str:
    half = TRACEBACK_LETTERS // 2
    return text if len(text) <= 2 * half else f"{text[:half]}\n  ...\n{text[-half:]}"
