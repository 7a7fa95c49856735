"""A short game on the real rules, against two scripted players, with a lesson for each move."""

from collections import deque
from functools import partial
from hashlib import sha256
from typing import NamedTuple

from elf import v1 as pb
from elf_client.errors import Mistake
from elf_client.questions import question_for
from elf_client.questions.duel import PASS
from elf_client.table.page import GamePage
from elf_client.ui.page import KeyHint
from elf_client.ui.text import unstyled
from elf_rules import Game
from elf_rules.actions import Action, move_message
from elf_rules.cards import read_card
from elf_words.language import N_, _
from elf_words.rules import tips
from elf_words.text import Text, fill

SEED = sha256(b"tutorial 0").digest()  # The script names the cards that this seed deals.
YOU, FOX, OWL = range(3)
FOR, AGAINST = pb.SIDE_FOR, pb.SIDE_AGAINST
CLUBS, SPADES, HEARTS, DIAMONDS = pb.SUIT_CLUBS, pb.SUIT_SPADES, pb.SUIT_HEARTS, pb.SUIT_DIAMONDS


class Scripted(NamedTuple):
    seat: int
    move: pb.Move
    lesson: str = ""


def _move(kind: str, *numbers: int) -> pb.Move:
    return move_message(Action(kind, numbers))


def play(rank: int, suit: pb.Suit.ValueType, side: pb.Side.ValueType) -> pb.Move:
    return _move("play", read_card(pb.Card(rank=pb.Rank.ValueType(rank), suit=suit)), side)


predict, deal = partial(_move, "predict"), partial(_move, "deal")
challenge, award = partial(_move, "challenge"), partial(_move, "award")

# fmt: off
SCRIPT = (
    Scripted(FOX, predict(3, 3, 3)),
    Scripted(OWL, predict(1, 2, 4)),
    Scripted(YOU, predict(2, 1, 1), N_(
        "Welcome! You do not win by collecting stones, but by predicting best who will hold how "
        "many at the end, and then making it come true. This game will be short, so try 2 for "
        "yourself and 1 for each of the others. Each lesson's move is already selected.")),

    Scripted(YOU, deal(*[YOU] * 7, FOX, FOX, OWL, OWL), N_(
        "Each round one player is the challenger and deals eleven cards. Nobody said fairly! "
        "Cards win duels, so keep 7 and give the others 2 each.")),
    Scripted(YOU, challenge(), N_(
        "Now name the stone to fight for. So far they all lie in the middle.")),
    Scripted(YOU, play(8, DIAMONDS, FOR), N_(
        "The challenger opens the duel with a card. Cards count their number; pictures and aces "
        "count ten. Open with the 8 and save your tens.")),
    Scripted(FOX, play(9, SPADES, AGAINST)), Scripted(OWL, PASS),
    Scripted(YOU, play(2, DIAMONDS, FOR), N_(
        "Fox was the first to play against you, and so is the defender. Each side's cards add up. "
        "A 2 is all you need to lead again.")),
    Scripted(FOX, PASS), Scripted(OWL, PASS),
    Scripted(YOU, award(YOU), N_(
        "Nobody answered your card, so the duel is over. Its winner gives the stone to anyone. "
        "You predicted stones for yourself, so take it, and watch your error fall.")),

    Scripted(FOX, deal(*[FOX, OWL, YOU] * 3, FOX, OWL)), Scripted(FOX, challenge()),
    Scripted(FOX, play(5, HEARTS, FOR)), Scripted(OWL, play(6, DIAMONDS, AGAINST)),
    Scripted(YOU, play(3, CLUBS, FOR), N_(
        "Now Fox is the challenger, and is behind. You may join either side of any duel. Fox "
        "offers you the stone for your help, so be an ally: play the 3 for Fox. In a real game "
        "you make such deals by talking and whispering.")),
    Scripted(FOX, PASS), Scripted(OWL, PASS), Scripted(FOX, award(YOU)),

    Scripted(OWL, deal(*[OWL] * 11)), Scripted(OWL, challenge(YOU)),
    Scripted(OWL, play(pb.RANK_QUEEN, SPADES, FOR)),
    Scripted(YOU, play(10, DIAMONDS, AGAINST), N_(
        "Fox kept the promise. But no stone is safe: Owl kept all the cards and wants one of "
        "yours. Defend it with a 10. A tie goes to the defender.")),
    Scripted(FOX, PASS), Scripted(OWL, play(pb.RANK_JACK, DIAMONDS, FOR)),
    Scripted(YOU, PASS, N_(
        "Owl has far more cards than you, and would win in the end. Pass, and keep yours. Cards "
        "stay in your hand from round to round.")),
    Scripted(FOX, PASS), Scripted(OWL, award(OWL)),

    Scripted(YOU, deal(*[YOU] * 11), N_(
        "Owl stole your stone. It is your deal again, so do as Owl did and keep all eleven.")),
    Scripted(YOU, challenge(OWL), N_(
        "You may challenge any stone. Go for the one that Owl holds.")),
    Scripted(YOU, play(pb.RANK_ACE, SPADES, FOR), N_(
        "Open with the ace. Whoever looks strong is seldom opposed.")),
    Scripted(FOX, PASS), Scripted(OWL, PASS),
    Scripted(YOU, award(YOU), N_("Nobody dared. Take your stone back.")),

    Scripted(FOX, deal(*[FOX] * 11)), Scripted(FOX, challenge()),
    Scripted(FOX, play(4, CLUBS, FOR)), Scripted(OWL, play(5, DIAMONDS, AGAINST)),
    Scripted(YOU, PASS, N_(
        "Only played cards go back under the deck, and everyone has been hoarding. If the deck "
        "is too short for the next deal, the game ends. That suits you, because the stones lie "
        "close to your prediction. Hold on to your cards and pass.")),
    Scripted(FOX, PASS), Scripted(OWL, award(OWL)),
)
# fmt: on


class Tutorial(GamePage[None]):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._game = Game(pb.Settings(first_challenger=YOU), [name, _("Fox"), _("Owl")], SEED)
        self._script = deque(SCRIPT)
        self._events_shown = 0

    async def run(self) -> None:
        while self._script and not self._script[0].lesson:
            self._game.apply(*self._script.popleft()[:2])
        view, events = self._game.view(YOU), self._game.events(YOU, self._events_shown)
        self._events_shown += len(events)
        view.table = _("Tutorial")
        if self._script:
            view.prompt.default_move.CopyFrom(self._script[0].move)
        self.receive(pb.PlayResponse(view=view, events=events))

    def send(self, prompt_id: int, move: pb.Move) -> None:
        """Any prediction will do, and any card of the same value. The rest must follow the plot."""
        wanted = self._script[0].move
        if not move.HasField("predict") and _gist(move) != _gist(wanted):
            self.scene.question = question_for(self.scene.view)
            text = _("You could in a real game. This lesson needs: {move}. It is selected again.")
            raise Mistake(unstyled(fill(text, move=self.scene.question.summary())))
        self._game.apply(self._script.popleft().seat, move if move.HasField("predict") else wanted)
        self.start(self.run())

    def view_changed(self) -> None:
        self.scene.lesson = _(self._script[0].lesson) if self.scene.question else ""
        if self.is_finished:
            text = _("That is the whole game. Your error is the sum of all your misses.")
            self.scene.lesson = f"{text} {tips()}"

    def key_hints(self) -> list[KeyHint]:
        done = [KeyHint("Esc", _("start page"), "escape")]
        return done if self.is_finished else super().key_hints()

    def press(self, key: str) -> None:
        if self.is_finished and key == "enter":
            self.notify(_("Esc leads to the start page, and Q quits."))
        else:
            super().press(key)

    def question(self) -> list[Text]:
        return super().question() + [_("Default: done.")] * self.is_finished

    def answer(self, text: str) -> None:
        if self.is_finished and not text:
            self.close(None)
        else:
            super().answer(text)


def _gist(move: pb.Move) -> object:
    if move.HasField("play"):
        return move.play.card.value, move.play.side
    return sorted(move.deal.seats) if move.HasField("deal") else move
