"""The list of players, before and during the game."""

from elf import v1 as pb
from elf_client.table.scene import Scene
from elf_client.ui.text import aimed, beyond, cell, clip, columns, unstyled, window
from elf_words import status
from elf_words.cards import card_line, side_span
from elf_words.language import _
from elf_words.names import seat_style
from elf_words.text import Line, Span, Text, join, line

NARROW = 76
BESIDE_NAME = 64  # Columns that the rest of a row needs in a duel.


def stones(count: int, most_dots: int = 6) -> Line:
    dots = "●" * count if count <= most_dots else "●" * (most_dots - 1) + "+"
    return line(f"{count:2} ", Span(dots, "stone"))


def piles(view: pb.View, width: int) -> Line:
    middle = line(_("middle"), " ", stones(view.middle, 11 if width > 70 else 3))
    return line(aimed(middle, "middle"), "   ", _("deck"), f" {view.deck_size}")


def draw_board(scene: Scene, width: int, height: int) -> list[Line]:
    """A heading and a row for each seat, or for as many as fit."""
    view, question = scene.view, scene.question
    details = _waiting if view.phase == pb.PHASE_WAITING else _playing
    table = [_headings(scene, width)]
    table += [
        [name_cell(scene, s, width), *details(scene, s, width)] for s in range(len(view.players))
    ]
    heading, *rows = columns(table)
    rows = [aimed(row, f"seat:{seat}") for seat, row in enumerate(rows)]
    selected = question.seat() if question else None
    focus = next(seat for seat in (scene.row, selected, scene.focus) if seat is not None)
    return [heading, *scrolled(rows, height - 1, focus)]


def scrolled(rows: list[Line], height: int, focus: int) -> list[Line]:
    """The rows around `focus`. If some do not fit, the last line counts them."""
    if len(rows) <= height:
        return rows
    shown = window(len(rows), max(height - 1, 1), focus)
    more = line(" " * 5, beyond(shown, len(rows)), "   (Tab)")
    return [*rows[shown.start : shown.stop], aimed(more, "tab")]


def name_cell(scene: Scene, seat: int, width: int) -> Line:
    """An arrow marks whoever must decide."""
    view = scene.view
    room = max(width - BESIDE_NAME, 10) if view.round else width // 2
    shortened = unstyled(clip(view.players[seat].name, room))
    name = Span(status.player_name(view, seat, shortened), seat_style(seat))
    if scene.question and scene.question.seat() == seat:
        name = name._replace(style="chosen")
    predicts = view.phase == pb.PHASE_PREDICT and not view.players[seat].has_predicted
    decides = predicts or (view.HasField("turn") and seat == view.turn)
    return line(cell("→" * decides, 2), f"{seat + 1:2} ", name)


def _headings(scene: Scene, width: int) -> list[Text]:
    player, column = " " * 5 + _("player"), scene.question.column if scene.question else ""
    if scene.view.phase == pb.PHASE_WAITING:
        return [player, "", ""]
    crowded = width < NARROW + 14 * _has_words(scene, width)
    predicted = _("predicted") if crowded else _("you predicted")
    return [
        player,
        *([_("stones"), _("cards")] if scene.view.round else []),
        *([predicted] if scene.view.prediction else []),
        *([_("word")] if _has_words(scene, width) else []),
        *([Span(_(column), "strong")] if column else []),
        "",
    ]


def _waiting(scene: Scene, seat: int, _width: int) -> list[Text]:
    player = scene.view.players[seat]
    ready = Span(_("ready"), "for") if player.ready else Span(_("not ready"))
    return [ready, _notes(scene.absence(player), scene.bot_label(player))]


def _playing(scene: Scene, seat: int, width: int) -> list[Text]:
    view, player = scene.view, scene.view.players[seat]
    role = status.role(view, seat)
    has_column = bool(scene.question and scene.question.column)
    crowded = view.duel.plays or has_column or _has_words(scene, width)
    holdings: list[Text] = [
        stones(player.stones, 3 if width < NARROW else 6),
        f"{player.hand_size:2}",
    ]
    return [
        *(holdings if view.round else []),
        *([f"{view.prediction[seat]:2}"] if view.prediction else []),
        *([_word(player)] if _has_words(scene, width) else []),
        *([scene.question.cell(seat)] if scene.question and has_column else []),
        _notes(
            scene.absence(player),
            _("has predicted") if player.has_predicted and not view.round else "",
            Span(role[:1].upper() if width < NARROW and crowded else role, "strong"),
            *(_played(view, seat, side, width) for side in (pb.SIDE_FOR, pb.SIDE_AGAINST)),
            _("passes") if seat in scene.passed else "",
        ),
    ]


def _has_words(scene: Scene, width: int) -> bool:
    if width < NARROW and scene.question and scene.question.column:
        return False  # The question's own column needs the room.
    return any(player.kept or player.broken for player in scene.view.players)


def _word(player: pb.Player) -> Line:
    """Pacts kept and terms broken."""
    marks = [("✓", player.kept, "for"), ("✗", player.broken, "warning")]
    return join(" ", (Span(f"{mark}{count}", style) for mark, count, style in marks if count))


def _played(view: pb.View, seat: int, side: pb.Side.ValueType, width: int) -> Line:
    cards = [play.card for play in view.duel.plays if (play.seat, play.side) == (seat, side)]
    label = line(side_span(side), " ")
    if width < NARROW:
        label = [side_span(side)._replace(text="+" if side == pb.SIDE_FOR else "-")]
    return line(label, card_line(cards)) if cards else []


def _notes(*notes: Text) -> Line:
    return join("  ", (note for note in notes if any(span.text for span in line(note))))
