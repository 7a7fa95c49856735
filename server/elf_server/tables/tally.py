"""Who has won how often, over a table's chain of rematches."""

from collections.abc import Iterable

from elf_rules.names import fold

_LONGEST = 100  # A table can go on for ever, with ever new players.


def with_wins(tally: dict[str, int], winners: Iterable[str]) -> dict[str, int]:
    """The most wins first. A name counts as the same however it is spelt, and takes the latest."""
    lines = {fold(name): (name, games) for name, games in tally.items()}
    for name in winners:
        lines[fold(name)] = name, lines.get(fold(name), ("", 0))[1] + 1
    return dict(sorted(lines.values(), key=lambda line: -line[1])[:_LONGEST])
