"""The server's bytes say exactly what the plain functions of `redact` say."""

import random

import pytest

from elf import v1 as pb
from elf_rules import legal
from elf_rules.actions import read_move
from elf_rules.redact.encoder import numbered
from elf_rules.redact.tables import Clocks, Waits, table_view
from elf_rules.state import MadeMove
from elf_server.storage import changes
from elf_server.storage.journal import TableRow
from elf_server.tables.table_state import TableState
from tests.rules.positions import random_game, seed, talk_at_random


def check_some_views(table, rng):
    """Not all, so that parts of every age are reused."""
    for seat in rng.choices([None, *range(len(table.players))], k=rng.randrange(4)):
        clocks = rng.choice([None, None, Clocks(True, 2.5, {0: Waits(7, 1, 53)}, {}, {})])
        encoded = table.views.encode(table, seat, clocks)
        assert pb.WatchResponse.FromString(encoded).view == table_view(table, seat, clocks)


def repeat_talk(table, event):
    if event.HasField("offered"):
        offer = event.offered.offer
        table.apply(changes.Offered(offer.seat, offer.SerializeToString().hex(), ""))
    elif event.HasField("answered"):
        answered = event.answered
        table.apply(changes.Answered(answered.seat, answered.offer_id, answered.accept))


@pytest.mark.parametrize("number", range(20))
def test_views_and_events_equal_the_plain_ones(number):
    rng = random.Random(number)
    game, moves = random_game(number)
    start = game.view()
    table = TableState(TableRow(1, "id", "t", start.settings.SerializeToString(), False))
    for seat, player in enumerate(start.players):
        table.apply(changes.Joined(seat, player.name, False, False, True, ""))
        check_some_views(table, rng)
    before = len(table.events)
    heard = 0
    table.apply(changes.Started(seed(number).hex()))
    for count, (seat, move) in enumerate(moves):
        if rng.random() < 0.1:
            hurried = rng.choice(legal.waiting_for(table.game))
            table.apply(table.players[hurried].presence(hurried=True, stand_in=rng.random() < 0.5))
            check_some_views(table, rng)
        if rng.random() < 0.02:
            table.apply(changes.Joined(100 + count, f"s{count}", True, False, False, ""))
        table.apply(MadeMove(seat, read_move(move), pb.MADE_BY_PLAYER))
        for _ in talk_at_random(game, rng) if number % 2 else ():
            check_some_views(table, rng)
            if told := game.events(None, heard):  # A repeated answer tells nothing.
                heard = told[-1].number
                repeat_talk(table, told[-1])
        check_some_views(table, rng)
    for seat in rng.sample(range(len(start.players)), 3):
        page, last = table.events.page(before, seat)
        assert last == len(table.events)
        events = pb.WatchResponse.FromString(page).events
        assert [event.number for event in events] == list(range(before + 1, last + 1))
        events = [e for e in events if e.WhichOneof("kind") not in ("presence", "joined")]
        for place, event in enumerate(events, 1):
            event.number = place
        assert events == list(game.events(seat))


@pytest.mark.parametrize("length", [0, 1, 120, 121, 122, 16_375, 16_376, 16_377, 3_000_000])
@pytest.mark.parametrize("number", [1, 127, 128, 2**31 - 1])
def test_what_is_encoded_by_hand_is_what_protobuf_encodes(length, number):
    said = pb.Said(text="x" * length)
    expected = pb.WatchResponse(events=[pb.Event(number=number, said=said)]).SerializeToString()
    assert numbered(pb.Event(said=said).SerializeToString(), number) == expected
