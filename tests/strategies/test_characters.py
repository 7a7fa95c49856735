"""What tells the characters apart. Ann is a person, and Fox and Owl are bots."""

import pytest

from elf import v1 as pb
from elf_bots.strategies.bargains import BACK, STAY_OUT
from elf_bots.strategies.by_phase import ByPhase
from elf_bots.strategies.characters import CAST, character_of, played_by
from elf_bots.strategies.characters.cast import Grudging, Hoarder, Loyal, Swindler
from elf_bots.strategies.easy import Easy
from elf_bots.strategies.expert import Expert
from elf_bots.strategies.steady import Steady
from elf_bots.strategy import new_strategy
from elf_rules import Game
from elf_words.language import use_language
from elf_words.log import LogWriter
from elf_words.names import bot_name
from elf_words.remarks import REMARKS
from elf_words.text import plain
from tests.rules.positions import AGAINST, FOR, PASS, award, challenge, deal, predict, seed
from tests.strategies.dealers import Chatterbox
from tests.strategies.tables import ODD_TABLES, play
from tests.words.test_offers import cards, stone

ANN, FOX, OWL = range(3)
PLAYERS = [pb.RecordedPlayer(name=name, bot=name != "ann") for name in ("ann", "Fox", "Owl")]
EVEN = [ANN, FOX, OWL] * 3 + [FOX] * 2


class Plain(ByPhase):
    """A level that predicts 1, 2, 3, and else makes default moves."""

    def predict(self, view):
        return [1, 2, 3]


class Table:
    """Fox has the character, and predicted stones for nobody but `wants`."""

    def __init__(self, character, challenger=FOX, wants=FOX, recalled=(), **rules):
        self.game = Game(pb.Settings(first_challenger=challenger, **rules), PLAYERS, seed(0))
        self.fox, self._read = new_strategy(played_by(character, Plain), 0), 0
        for record in recalled:
            self.fox.recall(record)
        self.prediction = list(self.decide().predict.stones)
        for seat in range(3):
            self.game.hear_offers(seat)
            self.game.apply(seat, predict(*(5 * (each == wants) for each in range(3))))
        assert self.remarks() == []

    def look(self):
        for event in self.game.events(FOX, self._read):
            self.fox.observe(event)
            self._read = event.number
        return self.game.view(FOX)

    def decide(self):
        return self.fox.decide(self.look())

    def remarks(self):
        return self.fox.remarks(self.look())

    def dealt(self):
        return [list(self.decide().deal.seats).count(seat) for seat in range(3)]

    def open_duel(self):
        challenger = self.game.view().challenger
        for move in (deal(EVEN), challenge()):
            self.game.apply(challenger, move)
        self.play(challenger, FOR)

    def play(self, seat, side):
        card = self.game.view(seat).hand[0]
        self.game.apply(seat, pb.Move(play=pb.Play(card=card, side=side)))

    def pass_to_award(self):
        while self.game.view().phase == pb.PHASE_DUEL:
            self.game.apply(self.game.view().turn, PASS)

    def answer(self, **offer):
        """To an offer of Ann's."""
        number = self.game.make_offer(ANN, pb.Offer(**offer))
        view = self.look()
        accept = self.fox.answer_offer(view, view.offers[-1])
        self.game.answer_offer(FOX, number, accept)
        return accept


def after_anns_pact(character, receiver, **rules):
    """Ann has promised Fox the stone for staying out, and has given it to the receiver."""
    table = Table(character, challenger=ANN, **rules)
    table.open_duel()
    assert table.answer(to_seat=FOX, ask=STAY_OUT, give=stone())
    table.pass_to_award()
    table.game.apply(ANN, award(receiver))
    return table


@pytest.mark.parametrize("language", ["en", "de"])
async def test_a_name_has_its_character_whichever_language_it_was_given_in(language):
    use_language(language)
    names = []
    for _ in range(5):
        names.append(bot_name(names))
    use_language("en" if language == "de" else "de")
    assert list(map(character_of, names)) == [Swindler, Loyal, Hoarder, Grudging, Swindler]
    assert character_of("Ünknown 7") in CAST


@pytest.mark.parametrize(
    ("character", "prediction", "dealt"),
    [
        (Swindler, [1, 3, 3], [3, 4, 4]),
        (Loyal, [2, 2, 3], [4, 4, 3]),
        (Hoarder, [2, 1, 3], [0, 11, 0]),
        (Grudging, [1, 2, 3], [3, 4, 4]),
    ],
)
def test_each_predicts_and_deals_in_its_own_way(character, prediction, dealt):
    table = Table(character)
    assert (table.prediction, table.dealt()) == (prediction, dealt)


@pytest.mark.parametrize(
    ("character", "receiver", "remark", "dealt_to_ann"),
    [
        (Grudging, FOX, pb.REMARK_THANKS, 4),
        (Grudging, ANN, pb.REMARK_REVENGE, 0),
        (Loyal, ANN, pb.REMARK_FORGIVEN, 4),
        (Swindler, ANN, pb.REMARK_BETRAYED, 3),
    ],
)
def test_a_kept_or_broken_pact_gets_one_remark_and_tells_in_the_deal(
    character, receiver, remark, dealt_to_ann
):
    table = after_anns_pact(character, receiver)
    assert (table.remarks(), table.remarks()) == ([remark], [])
    assert table.dealt()[ANN] == dealt_to_ann


def test_a_bot_that_comes_back_says_nothing_of_old_pacts():
    game, fox = after_anns_pact(Loyal, FOX).game, new_strategy(played_by(Loyal, Plain))
    for event in game.events(FOX):
        fox.observe(event)
    assert fox.remarks(game.view(FOX)) == []


@pytest.mark.parametrize(("character", "accepts"), [(Loyal, True), (Swindler, False)])
def test_only_the_loyal_deals_with_who_has_broken_their_word(character, accepts):
    table = after_anns_pact(character, ANN)
    table.open_duel()
    assert table.answer(to_seat=FOX, ask=stone(FOX), give=BACK) == accepts
    assert (pb.REMARK_NO_TRUST in table.remarks()) != accepts


def test_a_grudge_outlasts_the_game():
    record = after_anns_pact(Grudging, ANN, round_limit=1).game.record()
    table = Table(Grudging, challenger=ANN, recalled=[record])
    table.open_duel()
    assert not table.answer(to_seat=FOX, ask=STAY_OUT, give=stone())
    assert table.remarks() == [pb.REMARK_NO_TRUST]
    assert table.decide().play.side == AGAINST
    record.players[ANN].name, record.players[OWL].name = "Owl", "ann"
    assert Table(Grudging, recalled=[record]).prediction == [3, 2, 1]


@pytest.mark.parametrize(("wants", "remarks"), [(ANN, []), (OWL, [pb.REMARK_FOOLED_YOU])])
def test_the_swindler_promises_the_stone_and_pays_only_if_that_suits_it(wants, remarks):
    table = Table(Swindler, wants=wants)
    table.open_duel()
    table.game.apply(OWL, PASS)
    offer = table.fox.approach(table.look())
    assert (offer.to_seat, offer.ask, offer.give) == (ANN, BACK, stone())
    table.game.answer_offer(ANN, table.game.make_offer(FOX, offer), True)
    table.play(ANN, FOR)
    table.pass_to_award()
    assert table.remarks() == [pb.REMARK_THANKS]
    table.game.apply(FOX, table.decide())
    assert table.game.view().players[ANN].stones == (wants == ANN)
    assert table.remarks() == remarks


@pytest.mark.parametrize(
    ("character", "offer", "reason"),
    [
        (Loyal, {"ask": BACK, "give": stone(OWL)}, pb.REMARK_WRONG_STONE),
        (Loyal, {"ask": BACK, "give": cards(1)}, pb.REMARK_TOO_LITTLE),
        (Hoarder, {"ask": BACK, "give": stone()}, pb.REMARK_COSTS_CARDS),
    ],
)
def test_a_no_comes_with_its_reason_and_a_counter_offer(character, offer, reason):
    table = Table(character, challenger=ANN)
    assert not table.answer(to_seat=FOX, **offer)
    assert table.remarks() == [reason]
    counter = table.fox.approach(table.look())
    assert (counter.to_seat, counter.ask) == (ANN, stone(FOX))
    assert counter.give == (STAY_OUT if character is Hoarder else BACK)


def test_a_person_gets_an_offer_every_third_round():
    table, rounds = Table(Swindler, stones=7), []
    while (view := table.look()).HasField("turn"):
        if view.turn == ANN and (offer := table.fox.approach(view)):
            table.game.make_offer(FOX, offer)
            rounds.append(view.round)
        table.game.apply(view.turn, table.game.view(view.turn).prompt.default_move)
    assert rounds == [1, 4, 7]


@pytest.mark.parametrize(
    "settings", [pb.Settings(seats=6, round_limit=6), *ODD_TABLES], ids=range(7)
)
def test_all_play_legally_and_only_the_swindler_breaks_its_word(settings):
    level = (Easy, Steady, Expert)[settings.seats % 3]
    kinds = [Chatterbox, *(played_by(each, level) for each in CAST[::-1] * 8)][: settings.seats]
    players = zip(kinds, play(kinds, 0, settings).view().players, strict=True)
    assert not any(player.broken for kind, player in players if not issubclass(kind, Swindler))


def test_between_them_they_make_pacts_with_all_four_terms():
    kinds = [played_by(each, Steady) for each in CAST]
    pacts = [
        o for n in range(3) for o in play(kinds, n).record().offers if o.HasField("accepted_by")
    ]
    terms = {term.WhichOneof("kind") for pact in pacts for term in (pact.give, pact.ask)}
    assert terms == {"award_to", "take_side", "stay_out", "deal_to"}


async def test_each_remark_is_read_in_the_viewers_language_and_an_unknown_one_as_it_was_sent():
    def read(remark):
        return plain(
            LogWriter().tell(pb.Event(said={"name": "Fox", "text": "?", "remark": remark}))
        )

    lines = set()
    for language in ("de", "en"):
        use_language(language)
        lines |= set(map(read, pb.Remark.values()[1:]))
    assert len(lines) == 2 * len(REMARKS) and "Fox: ?" not in lines
    assert read(99) == "Fox: ?"


def test_a_high_prediction_swaps_numbers_and_adds_no_stone():
    assert Table(Swindler, stones=7).prediction == [1, 3, 2]
