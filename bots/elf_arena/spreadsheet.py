"""`--csv`: the standings for Excel and LibreOffice."""

import csv
from pathlib import Path

from elf_arena.report import ranks
from elf_arena.standings import Document
from elf_bots.command_line import printable
from elf_process.files import replacing
from elf_process.spreadsheet import as_text

_HEADS = "rank", "name", "win_share", "low", "high", "games", "faults"


def write_csv(standings: Document, path: Path) -> None:
    """Without the BOM, Excel would not read it as UTF-8."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(_HEADS)
        for rank, row in zip(ranks(standings), standings["players"], strict=True):
            shares = (f"{share:.6f}" for share in (row["win_share"], *row["interval"]))
            name = as_text(printable(row["name"]))
            table.writerow([rank, name, *shares, row["seats_played"], row["faults"]])
