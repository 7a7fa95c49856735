"""Names and chat lines: which are allowed, and when two names are the same.

Each check gives the text as it is to be kept, or raises `Refusal`. A client can ask them too.
"""

import re
import unicodedata

from elf import v1 as pb
from elf_rules.refusal import Refusal

NAME_LENGTH = 24
TABLE_NAME_LENGTH = 32
TEXT_LENGTH = 500
COMBINING_MARKS = 4

# Controls, line and paragraph separators, direction overrides, embeddings and isolates, and half
# characters, which no request could carry.
_FORBIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# What shows as nothing although it is not in the category Cf: Unicode's other default ignorables,
# and the blank Braille cell.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\ufff0-\ufff8\U000e0000-\U000e0fff]"
)


def player_name(text: str) -> str:
    return _checked(text, "name", NAME_LENGTH, pb.REASON_BAD_NAME, trim=True)


def table_name(text: str) -> str:
    return _checked(text, "table's name", TABLE_NAME_LENGTH, pb.REASON_BAD_TABLE_NAME, trim=True)


def chat_line(text: str) -> str:
    return _checked(text, "chat line", TEXT_LENGTH, pb.REASON_BAD_TEXT, trim=False)


def fold(name: str) -> str:
    """Equal for names that differ only in case, Unicode form, invisibles or outer spaces."""
    if name.isascii():
        return name.lower().strip()
    visible = "".join(c for c in _BLANK.sub("", name) if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold()).strip()


def _checked(text: str, what: str, limit: int, reason: pb.Reason.ValueType, trim: bool) -> str:
    def refusal(cause: str, problem: str, **more: str) -> Refusal:
        return Refusal(reason, f"The {what} {problem}.", cause=cause, limit=limit, **more)

    if found := _FORBIDDEN.search(text):
        code = f"U+{ord(found[0]):04X}"
        raise refusal("control", f"has the control character {code}. Take it out", character=code)
    if trim:
        text = text.strip()
    # Normalising is quadratic in a run of marks, and joins at most four code points into one.
    if len(text) > 4 * limit or len(text := unicodedata.normalize("NFC", text)) > limit:
        raise refusal("too_long", f"is too long. Use at most {limit} characters")
    if not fold(text):
        raise refusal("empty", f"is empty. Use 1 to {limit} visible characters")
    if _longest_run_of_marks(text) > COMBINING_MARKS:
        raise refusal("marks", f"has over {COMBINING_MARKS} combining marks in a row. Use fewer")
    return text


def _longest_run_of_marks(text: str) -> int:
    longest = run = 0
    for category in map(unicodedata.category, text):
        if category.startswith("M"):
            run += 1
            longest = max(longest, run)
        elif category != "Cf":  # An invisible joiner between marks does not stop them piling up.
            run = 0
    return longest
