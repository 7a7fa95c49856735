"""A short game on the real rules, against two scripted players, with a lesson for each move."""

from collections import deque
from functools import cached_property, partial
from hashlib import sha256
from typing import NamedTuple

from elf import v1 as pb
from elf_bots.strategies.bargains import BACK
from elf_client.questions import question_for
from elf_client.table.page import GamePage
from elf_client.ui.commands import COMMANDS, key_name
from elf_client.ui.page import KeyHint
from elf_client.ui.text import unstyled
from elf_rules import Game
from elf_rules.actions import Action, move_message
from elf_rules.cards import read_card
from elf_session.errors import Mistake
from elf_session.log import Log
from elf_session.selection import PASS, Selection
from elf_session.sitting import Sitting
from elf_words.language import N_, _, is_no, is_yes
from elf_words.names import bot_name
from elf_words.rules import tips
from elf_words.text import Text, fill

SEED = sha256(b"tutorial 0").digest()  # The script names the cards that this seed deals.
YOU, FOX, OWL = range(3)
FOR, AGAINST = pb.SIDE_FOR, pb.SIDE_AGAINST
CLUBS, SPADES, HEARTS, DIAMONDS = pb.SUIT_CLUBS, pb.SUIT_SPADES, pb.SUIT_HEARTS, pb.SUIT_DIAMONDS


class Scripted(NamedTuple):
    seat: int
    move: pb.Move | pb.Offer | bool  # A bool answers the latest offer.
    lesson: str = ""


def _move(kind: str, *numbers: int) -> pb.Move:
    return move_message(Action(kind, numbers))


def play(rank: int, suit: pb.Suit.ValueType, side: pb.Side.ValueType) -> pb.Move:
    return _move("play", read_card(pb.Card(rank=pb.Rank.ValueType(rank), suit=suit)), side)


predict, deal = partial(_move, "predict"), partial(_move, "deal")
challenge, award = partial(_move, "challenge"), partial(_move, "award")


def stone_to(seat: int) -> pb.Term:
    return pb.Term(award_to=pb.AwardTo(seat=seat))


# fmt: off
SCRIPT = (
    Scripted(FOX, predict(3, 3, 3)),
    Scripted(OWL, predict(1, 2, 4)),
    Scripted(YOU, predict(2, 1, 0), N_(
        "Welcome! You win by predicting who will hold how many stones at the end, and making it "
        "come true. Most games end on a short deck, with stones still in the middle, so do not "
        "share out all eleven. Try 2, 1 and 0. Each lesson's move is already selected.")),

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
    Scripted(FOX, pb.Offer(seat=FOX, to_seat=YOU, ask=BACK, give=stone_to(YOU))),
    Scripted(YOU, True, N_(
        "Owl played against first. Only that first player gives the stone if their side wins, so "
        "playing against now would just help Owl. But Fox makes you an offer: a second stone, "
        "as you predicted. Accept it with {accept}.")),
    Scripted(YOU, play(3, CLUBS, FOR), N_(
        "That is a pact. Words bind nobody, but everyone sees who keeps them, and bots remember. "
        "Keep yours: play the 3 for Fox.")),
    Scripted(FOX, PASS), Scripted(OWL, PASS), Scripted(FOX, award(YOU)),

    Scripted(OWL, deal(*[OWL] * 11)), Scripted(OWL, challenge(YOU)),
    Scripted(OWL, play(pb.RANK_QUEEN, SPADES, FOR)),
    Scripted(YOU, play(10, DIAMONDS, AGAINST), N_(
        "Fox kept the pact. But no stone is safe: Owl kept all the cards and wants one of "
        "yours. Defend it with a 10. A tie goes to the defender.")),
    Scripted(FOX, PASS), Scripted(OWL, play(pb.RANK_JACK, DIAMONDS, FOR)),
    Scripted(YOU, PASS, N_(
        "Owl has far more cards than you, and would win in the end. Pass, and keep yours. Cards "
        "stay in your hand from round to round.")),
    Scripted(FOX, PASS), Scripted(OWL, award(OWL)),

    Scripted(YOU, deal(*[YOU] * 11), N_(
        "Moves give predictions away: Owl robbed you, so predicted few stones for you. Fox gave "
        "you one, so predicted more, and is your natural ally. {history} shows who gave what. "
        "It is your deal: do as Owl did, and keep all eleven.")),
    Scripted(YOU, challenge(OWL), N_(
        "You may challenge any stone. You predicted none for Owl and two for yourself, so Owl's "
        "stone mends two misses at once. One from the middle would mend only one.")),
    Scripted(YOU, play(pb.RANK_ACE, SPADES, FOR), N_(
        "Open with the ace. Whoever looks strong is seldom opposed.")),
    Scripted(FOX, PASS), Scripted(OWL, PASS),
    Scripted(YOU, award(YOU), N_(
        "Nobody dared. Take your stone back, and your error falls from 3 to 1.")),

    Scripted(FOX, deal(*[FOX] * 11)), Scripted(FOX, challenge()),
    Scripted(FOX, play(4, CLUBS, FOR)), Scripted(OWL, play(5, DIAMONDS, AGAINST)),
    Scripted(YOU, pb.Offer(seat=YOU, to_seat=FOX, ask=stone_to(FOX), give=BACK), N_(
        "Your prediction lacks only a stone for Fox, who might give this one to anyone. So make "
        "an offer of your own. {offer} lists the likely ones: take the first.")),
    Scripted(FOX, True),
    Scripted(YOU, play(pb.RANK_KING, CLUBS, FOR), N_(
        "Fox accepts, so back Fox with one strong card. Only played cards go back under the deck, "
        "and everyone has been hoarding. If it stays too short for a deal, the game ends just "
        "as you predicted.")),
    Scripted(FOX, PASS), Scripted(OWL, PASS), Scripted(FOX, award(FOX)),
)
# fmt: on


def perform(game: Game, scripted: Scripted) -> None:
    if isinstance(scripted.move, pb.Move):
        game.apply(scripted.seat, scripted.move)
    elif isinstance(scripted.move, pb.Offer):
        game.make_offer(scripted.seat, scripted.move)
    else:
        game.answer_offer(scripted.seat, game.view().offers[-1].id, scripted.move)


class Tutorial(GamePage[bool]):
    """Gives whether the learner wants a real game now."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        names = [name, fox := bot_name([name]), bot_name([name, fox])]
        self._game = Game(pb.Settings(first_challenger=YOU), names, SEED)
        for seat in (YOU, FOX, OWL):
            self._game.hear_offers(seat)
        self._script = deque(SCRIPT)
        self._events_shown = 0

    @cached_property
    def sitting(self) -> Sitting:
        return Sitting(self._name, Log(), self.hear, paced=not self.terminal.plain)

    async def run(self) -> None:
        while self._script and not self._script[0].lesson:
            perform(self._game, self._script.popleft())
        view, events = self._game.view(YOU), self._game.events(YOU, self._events_shown)
        self._events_shown += len(events)
        view.table = _("Tutorial")
        view.players[FOX].bot = view.players[OWL].bot = True
        if self._script and isinstance(move := self._script[0].move, pb.Move):
            view.prompt.default_move.CopyFrom(move)
        self.sitting.receive(pb.PlayResponse(view=view, events=events))

    def send(self, selection: Selection) -> None:
        """Any card of the same value will do. The rest must follow the plot."""
        wanted = self._script[0].move
        if not isinstance(wanted, pb.Move):
            raise Mistake(_("You could in a real game. This lesson is about an offer."))
        if _gist(selection.move) != _gist(wanted):
            selection.reset()
            self.scene.question = question_for(selection)
            text = _("You could in a real game. This lesson needs: {move}. It is selected again.")
            raise Mistake(unstyled(fill(text, move=self.scene.question.summary())))
        self.sitting.answer(selection.view.prompt.id, selection.move)
        self._go_on()

    def send_offer(self, round: int, offer: pb.Offer) -> None:
        self._follow_plot(offer)

    def send_answer(self, offer_id: int, accept: bool) -> None:
        self._follow_plot(accept)

    def _follow_plot(self, done: pb.Offer | bool) -> None:
        if not self._script or self._script[0].move != done:
            self.scene.offer_menu = None
            raise Mistake(_("You could in a real game. This lesson needs something else."))
        self._go_on()

    def _go_on(self) -> None:
        perform(self._game, self._script.popleft())
        # An offer leaves the prompt as it was, but not the lesson.
        self.scene.question = self.sitting.selection = None
        self.start(self.run())

    def fill_scene(self) -> None:
        keys = {name: self._key(name) for name in ("accept", "history", "offer")}
        self.scene.lesson = _(self._script[0].lesson).format(**keys) if self.scene.question else ""
        if self.is_finished:
            text = _("That is the whole game. Your error is the sum of all your misses.")
            self.scene.lesson = f"{text} {tips()}"

    def _key(self, name: str) -> str:
        command = next(command for command in COMMANDS if command.name == name)
        return command.typed if self.terminal.plain else key_name(command.keys[0])

    def _open_lessons_menu(self) -> bool:
        """In a lesson on an offer, Enter does what the key of that lesson does."""
        wanted = self._script[0].move if self.scene.question else PASS
        if isinstance(wanted, pb.Move) or self.scene.offer_menu:
            return False
        if self.terminal.plain:
            self._go_on()
        else:
            self.handlers()["accept" if wanted is True else "offer"]("")
        return True

    def key_hints(self) -> list[KeyHint]:
        play = KeyHint("Enter", _("play against bots"), "enter")
        done = [play, KeyHint("Esc", _("start page"), "escape")]
        if self.scene.question and not isinstance(self._script[0].move, pb.Move):
            return super().key_hints() if self.scene.offer_menu else []
        return done if self.is_finished else super().key_hints()

    def press(self, key: str) -> None:
        if self.is_finished and key == "enter":
            self.close(True)
        elif not (key == "enter" and self._open_lessons_menu()):
            super().press(key)

    def question(self) -> list[Text]:
        if self.is_finished:
            return [*super().question(), _("Type yes for a game against bots. Default: done.")]
        if isinstance(self._script[0].move, pb.Move):
            return super().question()
        return [self.scene.lesson, _("An empty line does that too.")]

    def answer(self, text: str) -> None:
        if self.is_finished and (not text or is_yes(text) or is_no(text)):
            self.close(is_yes(text))
        elif text or not self._open_lessons_menu():
            super().answer(text)


def _gist(move: pb.Move) -> object:
    if move.HasField("play"):
        return move.play.card.value, move.play.side
    return sorted(move.deal.seats) if move.HasField("deal") else move
