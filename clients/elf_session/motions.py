"""What a person can decide with the others at the table, and what they must be warned of."""

from collections.abc import Iterator
from typing import NamedTuple

from elf import v1 as pb
from elf_rules.names import fold
from elf_rules.stand_in import GO_ON_SECONDS
from elf_words import motions, status
from elf_words.language import _, listing


class Matter(NamedTuple):
    motion: pb.Motion.ValueType
    name: str
    text: str  # Why it comes up.

    @property
    def proposal(self) -> str:
        return motions.proposal(self.motion, self.name)

    @property
    def takes_no(self) -> bool:
        return self.motion != pb.MOTION_GO_ON


def matters(view: pb.View, age: float) -> list[Matter]:
    """What the viewer is asked now, the most urgent first."""
    if not view.HasField("seat") or view.HasField("result") or view.rated:
        return []
    own = view.players[view.seat].name
    answered = [(b.motion, b.name) for b in view.ballots if own in (*b.yes, *b.no, b.name)]
    return [each for each in _open(view, age) if (each.motion, each.name) not in answered]


def removable(view: pb.View) -> list[str]:
    """It takes two, so there must be another person."""
    if not view.HasField("seat") or view.HasField("result") or view.rated:
        return []
    others = [player for seat, player in enumerate(view.players) if seat != view.seat]
    voters = {player.name for player in others if player.connected and not player.bot}
    return [player.name for player in others if voters - {player.name}]


def warning(view: pb.View, name: str, age: float) -> str:
    """What threatens the viewer's place at that table, or stands between them and a seat."""
    own = next((p for p in (*view.players, *view.expected) if fold(p.name) == fold(name)), None)
    if own is None or view.HasField("result"):
        return ""
    if own.name in view.claims and not view.HasField("seat"):
        return _("You watch until the others let you back in.")
    if own in view.players and not view.HasField("seat"):
        return _("{name} has the seat, so you only watch.").format(name=own.name)
    for ballot in view.ballots:
        if (ballot.motion, ballot.name) == (pb.MOTION_REMOVE, own.name):
            return _("The table is voting on whether to remove you.")
    if not (own.hurried and own.HasField("time_left")):
        return ""
    text = _("The others are waiting. In {seconds} s the stand-in plays for you.")
    if view.phase == pb.PHASE_WAITING:
        text = _("The others are waiting. In {seconds} s they start without you.")
    return text.format(seconds=status.seconds_left(view, own, age))


def _open(view: pb.View, age: float) -> Iterator[Matter]:
    for name in view.claims:
        yield Matter(pb.MOTION_ADMIT, name, _(motions.CLAIMED).format(name=name))
    for ballot in view.ballots:
        if ballot.motion == pb.MOTION_REMOVE:
            text = _("A vote on {name}. For it so far: {voters}.")
            voters = listing(ballot.yes, most=4) or "–"
            yield Matter(ballot.motion, ballot.name, text.format(name=ballot.name, voters=voters))
    for player in _waited_for(view):
        is_long = player.away_for.ToMilliseconds() / 1000 + age > GO_ON_SECONDS
        if player.HasField("away_for") and is_long and player.name not in view.claims:
            text = f"{player.name}: {status.absence(view, player, age)}."
            yield Matter(pb.MOTION_GO_ON, player.name, text)


def _waited_for(view: pb.View) -> list[pb.Player]:
    if view.phase == pb.PHASE_WAITING:
        return [*view.players, *view.expected]
    if view.phase == pb.PHASE_PREDICT:
        return [player for player in view.players if not player.has_predicted]
    return [view.players[view.turn]]
