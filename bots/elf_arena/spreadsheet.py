"""`--csv`: the standings for Excel and LibreOffice."""

import csv
import re
from pathlib import Path

from elf_arena.report import ranks
from elf_arena.standings import Document
from elf_bots.command_line import printable
from elf_process.files import replacing

_HEADS = "rank", "name", "win_share", "low", "high", "games", "faults"
# A German spreadsheet begins a cell at a semicolon, too.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@#'])")
_TRUTH = re.compile(r"\s*(true|false|wahr|falsch)\s*", re.IGNORECASE)
_IN_A_VALUE = re.compile(
    r"[et]|[ap]m?|(jan|feb|mar|mär|mrz|apr|ma[iy]|ju[ln]|aug|sep|o[ck]t|nov|de[cz])\w*",
    re.IGNORECASE,
)


def write_csv(standings: Document, path: Path) -> None:
    """Without the BOM, Excel would not read it as UTF-8."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(_HEADS)
        for rank, row in zip(ranks(standings), standings["players"], strict=True):
            shares = (f"{share:.6f}" for share in (row["win_share"], *row["interval"]))
            table.writerow(
                [rank, _as_text(row["name"]), *shares, row["seats_played"], row["faults"]]
            )


def _as_text(name: str) -> str:
    """An apostrophe goes before what would be read as a formula, a number, a date or a truth."""
    name = printable(name)
    words = re.findall(r"[^\W\d_]+", name)
    is_value = re.search(r"\d", name) and all(map(_IN_A_VALUE.fullmatch, words))
    guarded = _FORMULA.sub(r"\1'", name)
    return f"'{guarded}" if (is_value or _TRUTH.fullmatch(name)) and guarded[0] != "'" else guarded
