"""The standings as a picture."""

import sys
import warnings
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from elf_arena.report import count_of
from elf_arena.standings import Document
from elf_bots.command_line import printable
from elf_process.files import naming

_REAL_TEXT: Any = {"svg.fonttype": "none"}  # So the viewer's fonts draw it, in any script.


def plot(standings: Document, path: Path) -> None:
    players = standings["players"][::-1]
    rows = range(len(players))
    figure = Figure(figsize=(7, 1.6 + 0.28 * len(players)), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.barh(rows, [player["win_share"] for player in players], 0.6, color="#8fb8de")
    lows, highs = zip(*(player["interval"] for player in players), strict=True)
    axes.hlines(rows, lows, highs, color="black", label="95% interval")
    axes.axvline(1 / standings["seats"], color="grey", linestyle=":", label="even share")
    # Without parse_math, a command with two dollar signs would be read as a formula.
    axes.set_yticks(rows, [_short(player["name"]) for player in players], parse_math=False)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_title(
        f"Win share in {count_of(standings['games'], 'game')}, {standings['seats']} seats"
    )
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    with naming(path), warnings.catch_warnings(record=True) as complaints, rc_context(_REAL_TEXT):
        figure.savefig(path)
    if path.suffix.lower() != ".svg" and any("Glyph" in str(each.message) for each in complaints):
        print(f"The font of {path} lacks some of the names' letters. Try .svg.", file=sys.stderr)


def _short(name: str) -> str:
    name = printable(name)
    return name if len(name) <= 36 else f"…{name[-35:]}"
