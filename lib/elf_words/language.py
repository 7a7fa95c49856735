"""The reader's language. After changing a client's text, run `python scripts/translate.py`.

It is chosen for each task, and the tasks that it starts, so one process can serve many readers.
"""

import gettext
import locale
import os
from collections.abc import Sequence
from contextvars import ContextVar
from pathlib import Path

LANGUAGES = ("de", "en")
DOMAIN = "elf_words"
CATALOGUES = Path(__file__).parent / "locale"

_ENGLISH = gettext.NullTranslations()
_catalogue = ContextVar("catalogue", default=_ENGLISH)
symbols = ContextVar("symbols", default=True)  # Whether the reader can take ♥, or needs a letter.


def system_language() -> str:
    """The first of the user's languages that we speak, or English."""
    variables = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    wanted = next(filter(None, map(os.environ.get, variables)), "") or locale.getlocale()[0] or ""
    codes = [name[:2] for name in wanted.lower().replace("german", "de").split(":")]
    return next((code for code in codes if code in LANGUAGES), "en")


def use_language(language: str) -> None:
    _catalogue.set(gettext.translation(DOMAIN, CATALOGUES, [language], fallback=True))


def language_in_use() -> str:
    return _catalogue.get().info().get("language", "en")


def _(text: str) -> str:
    return _catalogue.get().gettext(text)


def ngettext(one: str, many: str, number: int) -> str:
    return _catalogue.get().ngettext(one, many, number)


def pgettext(context: str, text: str) -> str:
    return _catalogue.get().pgettext(context, text)


def N_(text: str) -> str:
    """Marks a text in a table for translation. Pass it through `_` where it is shown."""
    return text


def is_yes(text: str) -> bool:
    return text.casefold() in ("yes", "y", _("yes"), _("yes")[0])


def is_no(text: str) -> bool:
    return text.casefold() in ("no", "n", _("no"))


def listing(words: Sequence[str], most: int = 30) -> str:
    """Gives "a, b and c", or "a, b and 5 more"."""
    if len(words) > most:
        words = [*words[: most - 1], _("{count} more").format(count=len(words) - most + 1)]
    if len(words) < 2:
        return "".join(words)
    return _("{first} and {last}").format(first=", ".join(words[:-1]), last=words[-1])
