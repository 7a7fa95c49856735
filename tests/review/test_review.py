import re
from copy import deepcopy

import pytest

from elf import v1 as pb
from elf_bots.review.findings import Advice, Verdict
from elf_bots.review.reviewer import advise, review_game
from elf_bots.strategies.pool.tuning import Passive
from elf_bots.strategies.random_play import RandomPlay
from elf_rules import RecordError
from elf_session.review import seat_review, verdict_words
from elf_words.language import use_language
from elf_words.review import Reason, Why, reason_words
from elf_words.text import Span, plain
from tests.review.calibration import FIELDS, cases, saving
from tests.rules.positions import award_to, offer
from tests.strategies.tables import ODD_TABLES, moves, new_game, play

SHORT = pb.Settings(seats=4, first_challenger=0, round_limit=5)


def last_award(seed=0, others=(1, 1, 1, 2)):
    """All take their own stones. Seat 0 has the fifth to give, and predicted it for seat 2."""
    game = new_game(SHORT, seed)
    for seat in range(4):
        game.apply(seat, pb.Move(predict=pb.Predict(stones=others if seat else [1, 1, 2, 1])))
    for view, _ in moves(game, 0, Passive):
        if view.round == 5 and view.phase == pb.PHASE_AWARD:
            return game


def blundered(**table):
    game = last_award(**table)
    game.apply(0, pb.Move(award=pb.Award(seat=3)))
    return game.record()


def said(lines):
    return ["".join(span.text for span in line) for line in lines]


def test_it_finds_a_planted_blunder():
    record = blundered()
    assert 0 not in record.result.winners
    review = review_game(record)
    worst = review.costliest[0][0]
    assert worst.number == len(record.moves)
    assert worst.better.move == pb.Move(award=pb.Award(seat=2))
    assert worst.cost > 0.25
    played, better = said(seat_review(review, 0, True)[1][1])[:2]
    assert played.startswith(f"Round 5, move {len(record.moves)}: give the stone to p3.")
    assert better.startswith("Better: give the stone to p2 (")
    assert better.endswith("p2 holds fewer stones than you predicted.")


def test_what_a_seat_could_not_know_changes_nothing_in_its_review():
    one, other = (review_game(blundered(others=stones), [0]) for stones in ([0] * 4, [1, 1, 2, 2]))
    assert one.chances(0) == other.chances(0)
    assert one.chances(1) != other.chances(1)
    assert seat_review(one, 0, True) == seat_review(other, 0, True)


def test_a_blind_deal_is_judged_without_the_cards_that_came():
    def first_deal(seed):
        game = new_game(SHORT, seed)
        for seat in range(4):
            game.apply(seat, game.view(seat).prompt.default_move)
        return advise(game.view(0), game.events(0))

    assert first_deal(1) == first_deal(2)


def test_a_hopeless_prediction_is_called_so():
    game = new_game(pb.Settings(seats=4), 0)
    game.apply(0, pb.Move(predict=pb.Predict(stones=[0, 5, 0, 6])))
    list(moves(game, 0, Passive))
    verdict = review_game(game.record(), [0]).predictions[0]
    assert verdict.win_chance < 0.2 < verdict.better.win_chance
    assert verdict.better.reason.why == Why.FEWER_STONES


def test_a_prediction_that_came_true_is_never_faulted():
    game = new_game(pb.Settings(seats=4), 0)
    game.apply(0, pb.Move(predict=pb.Predict(stones=[5, 0, 0, 0])))
    while waiting := game.waiting_for():
        view = game.view(waiting[0])
        is_award = view.phase == pb.PHASE_AWARD
        game.apply(view.seat, pb.Move(award={"seat": 0}) if is_award else view.prompt.default_move)
    assert list(game.view().result.stones) == [5, 0, 0, 0]
    verdict = review_game(game.record(), [0]).predictions[0]
    assert verdict.win_chance < 0.2
    assert verdict.better is None


@pytest.mark.parametrize("settings", ODD_TABLES[:5], ids=range(5))
def test_any_game_gets_a_chance_for_each_move_and_sentences_for_each_seat(settings):
    settings = deepcopy(settings)
    settings.round_limit = min(settings.round_limit or 2, 2)
    record = play([RandomPlay] * settings.seats, 0, settings).record()
    review = review_game(record)
    assert [move.seat for move in review.moves] == [made.seat for made in record.moves]
    assert all(0 <= move.win_chance <= 1 for move in review.moves)
    for seat, verdicts in review.costliest.items():
        costs = [verdict.cost for verdict in verdicts]
        assert costs == sorted(costs, reverse=True)[:3]
        assert all(said(lines)[0] for _, lines in seat_review(review, seat, False))


@pytest.mark.parametrize("spoil", ["seat", "move", "stones", "result"])
def test_a_false_record_is_refused(spoil):
    record = blundered()
    if spoil == "seat":
        record.moves[6].seat = 99
    elif spoil == "move":
        record.moves[-1].move.award.seat = 99
    elif spoil == "stones":
        record.result.stones.pop()
    else:
        record.result.errors[0] += 1
    with pytest.raises(RecordError):
        review_game(record)


def test_the_advice_has_a_reason_and_keeps_the_players_word():
    game = last_award()
    advice = advise(game.view(0), game.events(0))
    assert (advice.move.award.seat, advice.reason) == (2, Reason(Why.TOO_FEW, 2))
    game.make_offer(0, offer(award_to(1)))
    assert advise(game.view(0), game.events(0)).move.award.seat == 1


def test_every_reason_has_its_own_sentence_in_each_language():
    view, sentences = new_game(SHORT, 0).view(0), set()
    for language in "de", "en":
        use_language(language)
        sentences |= {plain(reason_words(view, Reason(why, 1, 2))) for why in Why}
    assert len(sentences) == 2 * len(Why)


@pytest.mark.parametrize("sighted", [False, True])
def test_it_never_faults_the_hint_even_in_another_suit_or_order(sighted):
    game = new_game(pb.Settings(seats=4, round_limit=4, sighted_deal=sighted), 1)
    while waiting := game.waiting_for():
        view = game.view(waiting[0])
        move = advise(view, game.events(view.seat)).move
        if move.HasField("play"):
            move.play.card.CopyFrom([c for c in view.hand if c.value == move.play.card.value][-1])
        if move.HasField("deal") and not sighted:
            move.deal.seats.reverse()
        game.apply(view.seat, move)
    review = review_game(game.record())
    assert [each.number for seat in range(4) for each in review.verdicts(seat) if each.better] == []


@pytest.mark.parametrize(("language", "you"), [("en", r"your?"), ("de", r"du|dich|dir|dein\w*")])
async def test_it_says_you_only_to_the_player(language, you):
    use_language(language)
    review = review_game(blundered())
    worst, own_stone = review.costliest[0][0], pb.Move(challenge={"from_seat": 0})
    reasons = [Reason(why, seat, 2) for why in Why for seat in (0, 1)]
    verdicts = [worst._replace(better=Advice(own_stone, 0.5, reason)) for reason in reasons]
    review.costliest[1].clear()

    def sentences(is_own):
        lines = [text for verdict in verdicts for text in verdict_words(verdict, is_own)]
        lines += [text for _, texts in seat_review(review, 1, is_own) for text in texts]
        return [text for text in said(lines) if re.search(rf"\b({you})\b", text, re.IGNORECASE)]

    assert len(sentences(is_own=True)) > len(verdicts)
    assert sentences(is_own=False) == []


def test_it_shows_players_in_their_colours_and_a_large_hand_in_piles():
    view = last_award().view(0)
    two, king = (pb.Card(rank=rank, suit=pb.SUIT_CLUBS, value=min(rank, 10)) for rank in (2, 13))
    view.ClearField("hand")
    view.hand.extend([two] * 6 + [king] * 7)
    played, better = (pb.Move(play={"card": card, "side": pb.SIDE_FOR}) for card in (two, king))
    lines = verdict_words(
        Verdict(9, view, played, 0.2, Advice(better, 0.5, Reason(Why.BACK, 3))), True
    )
    assert "play 2♣ for" in plain(lines[0]) and "play one of 10×7 for" in plain(lines[1])
    assert Span("p3", "player-3") in lines[1]
    [text] = verdict_words(
        Verdict(1, view, pb.Move(predict={"stones": [1, 0, 2, 1]}), 0, None), True
    )
    assert "predict p0 1, p1 0, p2 2, p3 1." in plain(text)


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("seats", [4, 8])
@pytest.mark.parametrize("field", ["steady", "easy", "mixed"])
def test_the_chances_beat_an_even_share(field, seats):
    assert saving(list(cases(FIELDS[field], seats, 80)), seats)[0] > 0.1


@pytest.mark.slow
@pytest.mark.timeout(300)
@pytest.mark.parametrize("field", ["steady", "easy"])
def test_the_chances_beat_an_even_share_in_a_crowd(field):
    assert saving(list(cases(FIELDS[field], 20, 20)), 20)[0] > 0


def test_a_winner_at_a_large_table_is_not_told_that_they_had_no_chance():
    won = [game[game[:, 1] > 0, 0] for game in cases(FIELDS["steady"], 12, 4)]
    assert min(chances.max() for chances in won) > 0.1
