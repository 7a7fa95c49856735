"""Text with styles. None of it is ever read as markup."""

from collections.abc import Iterable
from string import Formatter
from typing import NamedTuple, TypeAlias


class Span(NamedTuple):
    """Each client gives a `style` its look, and a click on the span hands it the `target`."""

    text: str
    style: str = ""
    target: str = ""


Line: TypeAlias = list[Span]
Text: TypeAlias = str | int | Span | Line


def line(*parts: Text) -> Line:
    spans: Line = []
    for part in parts:
        if isinstance(part, list):
            spans += part
        else:
            spans.append(part if isinstance(part, Span) else Span(str(part)))
    return spans


def fill(template: str, **parts: Text) -> Line:
    """Like `str.format`, for parts that have a style."""
    spans: Line = []
    for literal, name, *_ in Formatter().parse(template):
        spans += line(literal or [], parts[name] if name else [])
    return spans


def join(gap: str, parts: Iterable[Text]) -> Line:
    return [span for part in parts for span in line(gap, part)][1:]


def plain(text: Text) -> str:
    return "".join(span.text for span in line(text))
