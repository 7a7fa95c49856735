"""A name in a CSV file stays text in Excel and LibreOffice."""

import re

# A German spreadsheet begins a cell at a semicolon, too.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@#'])")
_TRUTH = re.compile(r"\s*(true|false|wahr|falsch)\s*", re.IGNORECASE)
_IN_A_VALUE = re.compile(
    r"[et]|[ap]m?|(jan|feb|mar|mär|mrz|apr|ma[iy]|ju[ln]|aug|sep|o[ck]t|nov|de[cz])\w*",
    re.IGNORECASE,
)


def as_text(name: str) -> str:
    """An apostrophe goes before what would be read as a formula, a number, a date or a truth."""
    words = re.findall(r"[^\W\d_]+", name)
    is_value = re.search(r"\d", name) and all(map(_IN_A_VALUE.fullmatch, words))
    guarded = _FORMULA.sub(r"\1'", name)
    return f"'{guarded}" if (is_value or _TRUTH.fullmatch(name)) and guarded[0] != "'" else guarded
