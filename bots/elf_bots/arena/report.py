"""The standings, for people."""

from collections import defaultdict
from itertools import combinations

from wcwidth import wcswidth

from elf_bots.arena.standings import Document
from elf_bots.command_line import printable

_HEADS = "player", "played", "win share", "95% interval", "error", "ms/move", "rating", "faults"
_KINDS_OF_FAULT_SHOWN = 3


def as_text(standings: Document) -> str:
    seats, games = standings["seats"], standings["games"]
    head = (
        f"{count_of(games, 'game')} on {count_of(standings['deals'], 'deal')}, {seats} seats, "
        f"seed {standings['seed']}. An even share is {1 / seats:.1%}."
    )
    if 1 < (players := len(standings["players"])) < seats:
        head += (
            f"\nA share is for each seat played. With {players} players at {seats} seats, "
            f"winning every game gives {players / seats:.1%}."
        )
    if games % seats:
        head += f"\nA deal takes {seats} games, so not every deal's luck has cancelled."
    parts = [head, _table(standings), _verdict(standings), _game(standings), _faults(standings)]
    return "\n\n".join(filter(None, parts))


def count_of(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _table(standings: Document) -> str:
    rows = [_HEADS, *map(_row, standings["players"])]
    if not standings["faults"]:
        rows = [row[:-1] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name + " " * (widths[0] - wcswidth(name)), *map(str.rjust, rest, widths[1:])])
        for name, *rest in rows
    )


def _row(player: Document) -> tuple[str, ...]:
    name = printable(player["name"])
    if not player["seats_played"]:
        return name, "0", *"-" * (len(_HEADS) - 2)
    return (
        name,
        f"{player['seats_played']:,}",
        f"{player['win_share']:.1%}",
        "{:.1f}-{:.1f}%".format(*(100 * end for end in player["interval"])),
        _decimal(player["mean_error"]),
        _decimal(player["mean_decision_ms"]),
        "{mu:.1f} ± {sigma:.1f}".format(**player["rating"]),
        f"{player['faults']:,}",
    )


def _decimal(number: float | None) -> str:
    return "-" if number is None else f"{number:.2f}"


def _verdict(standings: Document) -> str:
    names = [player["name"] for player in standings["players"]]
    alike = [tuple(pair) for pair in standings["cannot_tell_apart"]]
    if not alike:
        return "Every difference in win share is larger than chance explains." if names[1:] else ""
    lines, pairs = [], set(alike)
    told: set[tuple[str, ...]] = set()
    for pair in alike:
        if pair not in told:
            group = list(pair)  # It grows while no two in it can be told apart.
            for name in names[names.index(pair[1]) + 1 :]:
                if all((member, name) in pairs for member in group):
                    group.append(name)
            told.update(combinations(group, 2))
            lines.append(f"{', '.join(group[:-1])} and {group[-1]} cannot be told apart.")
    return "\n".join(map(printable, lines))


def _game(standings: Document) -> str:
    places = ", ".join(f"{place['win_share']:.1%}" for place in standings["places"])
    ends = ", ".join(
        f"{reason.removeprefix('END_REASON_').replace('_', ' ').lower()} "
        f"{games / standings['games']:.1%}"
        for reason, games in standings["end_reasons"].items()
    )
    return (
        f"Win share from the first challenger on, clockwise: {places}.\n"
        f"Games took {standings['mean_rounds']:.1f} rounds on average. Ends: {ends}."
    )


def _faults(standings: Document) -> str:
    games: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for fault in standings["faults"]:
        games[fault["player"]][fault["problem"]].append(fault["game"])
    lines = []
    for player, problems in games.items():
        for problem, numbers in list(problems.items())[:_KINDS_OF_FAULT_SHOWN]:
            more = f" and {len(numbers) - 1:,} more" if len(numbers) > 1 else ""
            lines.append(printable(f"Game {numbers[0]}{more}: {player} {problem}"))
        if len(problems) > _KINDS_OF_FAULT_SHOWN:
            lines.append(printable(f"{player} had other faults too. --json lists them all."))
    if lines:
        lines.append("After a fault the stand-in played on, and that seat could not win.")
    return "\n".join(lines)
