"""A player's view as a few lines of text, for the author of a bot."""

from collections.abc import Iterable

from elf import v1 as pb
from elf_bots.command_line import printable
from elf_words.cards import card_line, play_line
from elf_words.decisions import instruction
from elf_words.log import LogWriter
from elf_words.offers import round_offers
from elf_words.status import duel_score, end_warning, error_now, role
from elf_words.text import Text, join, line

RECENT_LINES = 8


def describe_position(view: pb.View, events: Iterable[pb.Event]) -> str:
    writer = LogWriter(view.players[view.seat].name)
    recent = list(filter(None, map(writer.tell, events)))[-RECENT_LINES:]
    piles = f"Stones in the middle: {view.middle}. Cards in the deck: {view.deck_size}."
    situation: list[Text] = [piles, error_now(view).capitalize(), end_warning(view)]
    if view.HasField("duel"):
        plays = (play_line(pb.Play(card=each.card, side=each.side)) for each in view.duel.plays)
        situation += [duel_score(view), join(", ", plays)]
    situation += round_offers(view)
    for title, cards in ("Your hand: ", view.hand), ("To deal: ", view.prompt.drawn):
        situation += [line(title, card_line(cards))] if cards else []
    paragraphs = recent, _players(view), [*situation, instruction(view)]
    return "\n\n".join("\n".join(filter(None, map(plain, lines))) for lines in paragraphs)


def plain(text: Text) -> str:
    return printable("".join(span.text for span in line(text)))


def _players(view: pb.View) -> list[str]:
    lines = ["seat  stones  you predicted  cards"]
    for seat, player in enumerate(view.players):
        predicted = view.prediction[seat] if view.prediction else "-"
        notes = filter(None, [player.name, "you" * (seat == view.seat), role(view, seat)])
        numbers = f"{seat:4}  {player.stones:6}  {predicted:>13}  {player.hand_size:5}"
        lines.append(f"{numbers}  {', '.join(notes)}")
    return lines
