"""Checks a finished game against what the player saw of it."""

from collections.abc import Iterable

from elf import v1 as pb
from elf_client.language import _
from elf_rules import RecordError, replay
from elf_rules.outlook import own_seat


def check_shuffle(record: pb.GameRecord, view: pb.View, events: Iterable[pb.Event]) -> str:
    """Says whether the seed promised at the start gives the very cards that were seen."""
    try:
        *_earlier, game = replay(record)
    except RecordError:
        fair = False
    else:
        replayed = game.events(own_seat(view))
        fair = _cards_seen(replayed) == _cards_seen(events) and record.result == view.result
    if fair:
        return _("The shuffle checked out: the deck was fixed before the first move.")
    return _("The shuffle did NOT check out: the server's record does not fit this game.")


def _cards_seen(events: Iterable[pb.Event]) -> list[object]:
    """The commitment, and every card that was dealt to the viewer or played."""
    return [
        (event.started.commitment, list(event.dealt.cards), event.played.card)
        for event in events
        if event.WhichOneof("kind") in ("started", "dealt", "played")
    ]
