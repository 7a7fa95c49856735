"""The standings, for people."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from wcwidth import wcswidth

from elf_arena.standings import Document
from elf_bots.command_line import printable

LARGE_FIELD = 8  # Above this, all that is shown must be brief.
RANK_NOTE = "The range has the ranks that chance leaves open. More games narrow it."
STAND_IN_NOTE = "After a fault the stand-in played on, and that seat could not win."
UNCONFINED_NOTE = "Entries were not confined, so these standings rest on their honesty."
RETRY_NOTE = " --retry does not confine."
_HEADS = "player", "played", "win share", "95% interval", "error", "ms/move", "faults"
KINDS_OF_FAULT_SHOWN = 3
_TRACEBACKS_SHOWN = 3
_NAME_COLUMNS = 24  # In a large field.


def as_text(
    standings: Document, commands: Mapping[str, str] | None = None, is_class: bool = False
) -> str:
    """`commands` show each player's first fault again."""
    is_large = len(standings["players"]) > LARGE_FIELD
    verdict = [RANK_NOTE] if is_large or "field" in standings else _verdict(standings)
    paragraphs = [
        introduction(standings, f"seed {standings['seed']}"),
        _table(standings, is_large or "field" in standings),
        [] if "comparison" in standings else verdict,
        _wrapped(same_prediction(standings)),
        about_the_games(standings),
        [
            f"{each['name']} is left out. {each['problem']}"
            for each in standings.get("left_out", ())
        ],
        _faults(standings, commands or {}, is_large, is_class),
        comparison(standings),
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if lines)


def count_of(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def introduction(standings: Document, seed: str = "") -> list[str]:
    """The seed is for whoever runs the arena, and not for a page."""
    seats, games, players = standings["seats"], standings["games"], len(standings["players"])
    lines = [
        f"{count_of(games, 'game')} on {count_of(standings['deals'], 'deal')}, {seats} seats"
        f"{', ' * bool(seed)}{seed}. An even share is {1 / seats:.1%}."
    ]
    if "unconfined" in standings:
        lines.append(UNCONFINED_NOTE)
    if field := standings.get("field"):
        names = dict.fromkeys(name.partition(" #")[0] for name in field)
        return [*lines, f"Each took the same seat in the same deals, against {_listing([*names])}."]
    if "comparison" in standings:
        games //= 2
    elif 1 < players < seats:
        lines.append(
            f"A share is for each seat played. With {players} players at {seats} seats, "
            f"winning every game gives {players / seats:.1%}."
        )
    if games % seats:
        lines.append(f"A deal takes {seats} games, so not every deal's luck has cancelled.")
    return lines


def ranks(standings: Document) -> list[int]:
    """Equal shares share a rank."""
    first: dict[tuple[float, bool], int] = {}
    rows = enumerate(standings["players"], 1)
    return [first.setdefault((row["win_share"], not row["seats_played"]), n) for n, row in rows]


def rank_ranges(standings: Document) -> list[str]:
    """The ranks that each player could have, given whom it cannot be told from."""
    above = Counter(worse for _, worse in standings["cannot_tell_apart"])
    below = Counter(better for better, _ in standings["cannot_tell_apart"])
    places = enumerate((player["name"] for player in standings["players"]), 1)
    spans = ((place - above[name], place + below[name]) for place, name in places)
    return [f"{best}-{worst}" if best < worst else str(best) for best, worst in spans]


def same_prediction(standings: Document) -> list[str]:
    groups = standings.get("same_prediction", ())
    lines = [f"{_listing(group, most=5)} mostly made the same prediction." for group in groups]
    advice = (
        "At one table the same prediction gives the same error, however well or badly each plays. "
        "To learn who plays better, use elf-arena --compare NEW OLD, or --each for a class."
    )
    return [*lines, advice] if lines else []


def comparison(standings: Document) -> list[str]:
    if not (found := standings.get("comparison")):
        return []
    new, old, (low, high) = found["new"], found["old"], found["interval"]
    verdict = f"{new} is {found['verdict']} than {old}."
    if found["verdict"] == "unclear":
        verdict = f"It is unclear whether {new} or {old} is better. More --games may tell."
    return [
        verdict,
        f"The difference in win share is {100 * found['difference']:+.1f} points (95% interval "
        f"{100 * low:+.1f} to {100 * high:+.1f}), after {count_of(found['games'], 'game')} each.",
    ]


def _listing(names: Sequence[str], most: int = LARGE_FIELD) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _wrapped(sentences: list[str]) -> list[str]:
    return [line for sentence in sentences for line in textwrap.wrap(sentence, 100)]


def _table(standings: Document, is_large: bool) -> list[str]:
    rows = [_HEADS, *map(row, standings["players"])]
    if not standings["faults"]:
        rows = [each[:-1] for each in rows]
    if is_large:
        time = _HEADS.index("ms/move")  # It makes room for the ranks.
        rows = [each[:time] + each[time + 1 :] for each in rows]
        places = zip(["rank", *ranks(standings)], ["range", *rank_ranges(standings)], strict=True)
        rows = [
            (_short(one[0]), str(rank), span, *one[1:])
            for one, (rank, span) in zip(rows, places, strict=True)
        ]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name + " " * (widths[0] - wcswidth(name)), *map(str.rjust, rest, widths[1:])])
        for name, *rest in rows
    ]


def _short(name: str) -> str:
    """Names differ at their start, and paths at their end."""
    start, end = name[: len(name) // 2], name[len(name) // 2 :]
    while wcswidth(name) > _NAME_COLUMNS:
        start, end = (start[:-1], end) if len(start) > len(end) else (start, end[1:])
        name = f"{start}…{end}"
    return name


def row(player: Document) -> tuple[str, ...]:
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
        f"{player['faults']:,}",
    )


def _decimal(number: float | None) -> str:
    return "-" if number is None else f"{number:.2f}"


def _verdict(standings: Document) -> list[str]:
    names = [player["name"] for player in standings["players"]]
    alike = [tuple(pair) for pair in standings["cannot_tell_apart"]]
    if not alike:
        return ["Every difference in win share is larger than chance explains."] * bool(names[1:])
    lines, pairs = [], set(alike)
    told: set[tuple[str, ...]] = set()
    for pair in alike:
        if pair not in told:
            group = list(pair)  # It grows while no two in it can be told apart.
            for name in names[names.index(pair[1]) + 1 :]:
                if all((member, name) in pairs for member in group):
                    group.append(name)
            told.update(combinations(group, 2))
            lines.append(f"{_listing(group)} cannot be told apart.")
    return lines


def about_the_games(standings: Document) -> list[str]:
    places = ", ".join(f"{place['win_share']:.1%}" for place in standings["places"])
    ends = ", ".join(
        f"{reason.removeprefix('END_REASON_').replace('_', ' ').lower()} "
        f"{games / standings['games']:.1%}"
        for reason, games in standings["end_reasons"].items()
    )
    return [
        f"Win share from the first challenger on, clockwise: {places}.",
        f"Games took {standings['mean_rounds']:.1f} rounds on average. Ends: {ends}.",
    ]


def faults_by_kind(standings: Document) -> dict[str, list[list[Document]]]:
    """For each player that failed, its faults, with those together that had the same problem."""
    found: dict[str, dict[str, list[Document]]] = defaultdict(lambda: defaultdict(list))
    for fault in standings["faults"]:
        found[fault["player"]][fault["problem"]].append(fault)
    return {player: list(kinds.values()) for player, kinds in found.items()}


def fault_line(alike: list[Document]) -> str:
    more = f" and {len(alike) - 1:,} more" if len(alike) > 1 else ""
    return "Game {game}{more}: {player} {problem}".format(**alike[0], more=more)


def _faults(
    standings: Document, commands: Mapping[str, str], is_large: bool, is_class: bool
) -> list[str]:
    failed, lines = faults_by_kind(standings), []
    shown = 1 if is_large else KINDS_OF_FAULT_SHOWN
    for player, (first, *others) in failed.items():
        trace = first[0].get("traceback", "").expandtabs().splitlines()
        lines.append(fault_line(first))
        if not is_large or len(failed) <= _TRACEBACKS_SHOWN:
            lines += [f"    {line}" for line in trace]
        if commands.get(player):
            lines.append(f"    To see it again: {commands[player]}")
        lines += map(fault_line, others[: shown - 1])
        if len(others) >= shown:
            lines.append(f"{player} had other faults too. --json lists them all.")
    return [*lines, STAND_IN_NOTE + RETRY_NOTE * is_class] if lines else []
