"""Makes docs/game.svg: plays a seeded game in the real client, and photographs a duel.

Run it as `python -m scripts.picture` in the project's folder. It needs the `test` extra.
"""

import asyncio
import re
import tempfile
from html import escape
from itertools import groupby
from pathlib import Path
from subprocess import DEVNULL

import pyte

from drivers.screens import ENTER, LEFT, in_terminal
from elf_process.server import ChildServer
from elf_sdk import Connection

PICTURE = Path(__file__).parent.parent / "docs" / "game.svg"
SEED = "--seed=3"
MOMENT = r"round [4-9](.|\n)*defender(.|\n)*Play for or against"
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 12
INK, PAPER = "e4e4e4", "16181d"


async def play(folder: Path) -> str:
    with ChildServer(folder, SEED) as server:
        table = ["--host", server.address, "--table", "kitchen"]
        bots = ["--seats=5", "--count=4", "--strategy=steady", "--until-stdin-closes", SEED]
        others = await asyncio.create_subprocess_exec(
            "elf-bot", *table, *bots, stdin=asyncio.subprocess.PIPE, stdout=DEVNULL
        )
        async with Connection(server.address) as connection:
            while sum(len(each.players) for each in await connection.list_tables()) < 4:
                await asyncio.sleep(0.1)
        own = {"XDG_DATA_HOME": str(folder), "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
        async with in_terminal("elf-client", *table, "--name=ann", "--lang=en", **own) as ann:
            await ann.answer("Press Enter when")
            while not re.search(MOMENT, before := ann.text):
                ann.press(ENTER if "Your turn" in before else " ")  # The default move, or skip.
                await asyncio.sleep(0.5)
            ann.press(LEFT)
            await ann.see("makes it")
            picture = draw(ann.emulator)
        await others.communicate(b"")
    return picture


def draw(screen: pyte.Screen) -> str:
    width, height = screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT
    box = f'x="{-MARGIN}" y="{-MARGIN}" width="{width + 2 * MARGIN}" height="{height + 2 * MARGIN}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width + 2 * MARGIN}" '
        f'viewBox="{-MARGIN} {-MARGIN} {width + 2 * MARGIN} {height + 2 * MARGIN}" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">',
        "<title>A duel in elf-client</title>",
        f'<rect {box} rx="8" fill="#{PAPER}"/>',
    ]
    for y in range(screen.lines):
        cells = [(x, screen.buffer[y][x]) for x in range(screen.columns)]
        for _look, run in groupby(cells, key=lambda cell: cell[1]._replace(data="")):
            parts += draw_run(list(run), y * CELL_HEIGHT)
    return "\n".join([*parts, "</svg>\n"])


def draw_run(run: list[tuple[int, pyte.screens.Char]], top: int) -> list[str]:
    """Cells that look alike. Each word gets its own place, so any font keeps the columns."""
    first, look = run[0]
    colour, parts = INK if look.fg == "default" else look.fg, []
    if look.reverse:
        size = f'width="{len(run) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
        parts.append(f'<rect x="{first * CELL_WIDTH}" y="{top}" {size} fill="#{colour}"/>')
        colour = PAPER
    style = f'y="{top + 14}" fill="#{colour}"' + ' font-weight="bold"' * look.bold
    for is_space, word in groupby(run, key=lambda cell: cell[1].data == " "):
        if not is_space:
            (x, _cell), *_rest = cells = list(word)
            text = escape("".join(cell.data for _x, cell in cells))
            place = f'x="{x * CELL_WIDTH}" textLength="{len(cells) * CELL_WIDTH}"'
            parts.append(f"<text {place} {style}>{text}</text>")
    return parts


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        PICTURE.write_text(asyncio.run(play(Path(folder))), "utf-8")
