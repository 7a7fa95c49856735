"""What a large terminal has room for: real cards, the duel as two sides, and the history."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_client.table.scene import Scene
from elf_client.ui.text import aimed, cell, columns, unstyled, width_of, wrap
from elf_words import status
from elf_words.cards import card_span, side_span
from elf_words.language import _
from elf_words.names import name_span, names_of, seat_style
from elf_words.text import Line, Span, Text, join, line

CARD_WIDTH = 7
DUEL_LINES = 5


def boxes(cards: Sequence[Span], width: int) -> list[Line]:
    """Three lines for each row of cards. A double frame marks the chosen one."""
    each_row = max(width // CARD_WIDTH, 1)
    drawn = [_box(card) for card in cards]
    rows = [drawn[start : start + each_row] for start in range(0, len(drawn), each_row)]
    return [line(*parts) for row in rows for parts in zip(*row, strict=True)]


def draw_duel(view: pb.View, width: int) -> list[Line]:
    """The two sides or, between duels, the stones in the middle."""
    if not view.HasField("duel"):
        stones = wrap(Span(" ".join("●" * view.middle), "stone"), width - 5)
        middle = [[], *(aimed(line(" " * 5, row), "middle") for row in stones)]
        return [line(" " * 5, _("In the middle")), *middle, [], [], []][:DUEL_LINES]
    half = width // 2
    sides = (_side(view, side, half - 1) for side in (pb.SIDE_FOR, pb.SIDE_AGAINST))
    return [line(cell(left, half), right) for left, right in zip(*sides, strict=True)]


def draw_history(scene: Scene, width: int) -> list[Line]:
    """A row for each player who has done something."""
    view = scene.view
    rows: list[list[Text]] = [
        [Span(status.player_name(view, seat), seat_style(seat)), join(" · ", clauses)]
        for seat in range(len(view.players))
        if (clauses := scene.history.about(view, seat))
    ]
    if not rows:
        return [line(_("No stone has been given yet."))]
    indent = min(max(width_of(name) for name, _clauses in rows) + 2, width // 3)
    return [part for row in columns(rows) for part in wrap(row, width, indent)]


def _box(card: Span) -> list[Span]:
    frame = "╔═╗║╚╝" if card.style == "chosen" else "┌─┐│└┘"
    text, inner = unstyled(card).strip("[] "), CARD_WIDTH - 2
    rows = [
        frame[0] + frame[1] * inner + frame[2],
        frame[3] + unstyled(cell(text.center(inner), inner)) + frame[3],
        frame[4] + frame[1] * inner + frame[5],
    ]
    return [card._replace(text=row) for row in rows]


def _side(view: pb.View, side: pb.Side.ValueType, width: int) -> list[Line]:
    duel, names = view.duel, names_of(view)
    plays = [play for play in duel.plays if play.side == side][-(width // CARD_WIDTH) :]
    total = duel.total_for if side == pb.SIDE_FOR else duel.total_against
    heading = line(side_span(side), " ", Span(str(total), "strong"))
    if side == pb.SIDE_FOR or duel.HasField("defender"):
        leader = view.challenger if side == pb.SIDE_FOR else duel.defender
        heading += line("   ", status.role(view, leader), " ", name_span(names, leader))
    cards = boxes([card_span(play.card) for play in plays], width) or [[], [], []]
    players = (line(" ", cell(name_span(names, play.seat), CARD_WIDTH - 1)) for play in plays)
    return [heading, *cards, line(*players)]
