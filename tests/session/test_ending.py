from elf import v1 as pb
from elf_session.ending import shuffle_fits
from tests.client.games import finished_record, random_game


def test_the_shuffle_does_not_check_out_if_other_cards_were_dealt():
    *_earlier, game = random_game(round_limit=3)
    record, view, events = game.record(), game.view(0), game.events(0)
    assert shuffle_fits(record, view, events)
    assert not shuffle_fits(finished_record(seed=1, round_limit=3), view, events)
    next(event for event in events if event.dealt.cards).dealt.cards[0].rank = pb.RANK_JOKER
    assert not shuffle_fits(record, view, events)
