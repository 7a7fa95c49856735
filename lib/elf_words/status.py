"""How things stand at a table. `age` is the seconds since the view's clocks were read."""

import math

from elf import v1 as pb
from elf_rules.outlook import cards_missing, own_error, own_seat, sure_endings
from elf_rules.settings import fewest_players
from elf_words.cards import side_span
from elf_words.language import N_, _, listing, ngettext
from elf_words.names import name_span, names_of
from elf_words.text import Line, Span, fill

RECONNECTING = N_("Reconnecting to {address} ... The game goes on from where it was.")
REWOUND = N_(
    "The server has gone back to an earlier moment, as after a power cut or a restored backup. "
    "The game goes on from there."
)
ON_ITS_WAY = N_("On its way: {what}")
NOT_SENT = N_("Not sent: {what}")
PAUSED = N_("The game is paused until a player is back.")
_NO_COUNTDOWN = 24 * 3600  # Seconds. A solo game's server waits for days.


def player_name(view: pb.View, seat: int, shortened: str = "") -> str:
    name = shortened or view.players[seat].name
    return _("{name} (you)").format(name=name) if seat == own_seat(view) else name


def absence(view: pb.View, player: pb.Player, age: float) -> str:
    """Empty for a player who is there."""
    if player.forfeit:
        return _("forfeited")
    if player.stand_in:
        return _("stand-in plays")
    if player.HasField("time_left") and player.time_left.seconds < _NO_COUNTDOWN:
        text = _("hurried, {seconds} s left") if player.connected else _("away, {seconds} s left")
        return text.format(seconds=seconds_left(view, player, age))
    return "" if player.connected else _("away")


def role(view: pb.View, seat: int) -> str:
    if view.HasField("challenger") and seat == view.challenger:
        return _("challenger")
    return _("defender") if view.duel.HasField("defender") and seat == view.duel.defender else ""


def time_left(view: pb.View, age: float, own: bool) -> str:
    """For the open decision, the viewer's `own` or another's, if it has a clock."""
    clock = view.prompt if own else view
    if not clock.HasField("time_left"):
        return ""
    return _("{seconds} s left").format(seconds=seconds_left(view, clock, age))


def seconds_left(view: pb.View, clock: pb.View | pb.Prompt | pb.Player, age: float) -> int:
    return max(math.ceil(clock.time_left.ToMilliseconds() / 1000 - (0 if view.paused else age)), 0)


def waiting_for(view: pb.View) -> str:
    """What is going on, for someone who has nothing to decide."""
    if view.phase == pb.PHASE_WAITING:
        return _waiting_to_start(view)
    if view.phase == pb.PHASE_PREDICT:
        names = [player.name for player in view.players if not player.has_predicted]
        return _("Waiting for the prediction of {names}.").format(names=listing(names, most=4))
    if view.turn == own_seat(view):  # The move is on its way, or is shown in a moment.
        return ""
    texts: dict[int, str] = {
        pb.PHASE_DEAL: _("{name} is dealing."),
        pb.PHASE_CHALLENGE: _("{name} is choosing a stone."),
        pb.PHASE_AWARD: _("{name} is awarding the stone."),
    }
    return texts.get(view.phase, _("{name} is to play.")).format(name=view.players[view.turn].name)


def duel_score(view: pb.View) -> Line:
    text = _("Duel for a stone from the middle: {for} {score} {against}")
    if view.duel.HasField("from_seat"):
        text = _("Duel for a stone of {name}: {for} {score} {against}")
        if view.duel.from_seat == own_seat(view):
            text = _("Duel for a stone of yours: {for} {score} {against}")
    return fill(
        text,
        name=name_span(names_of(view), view.duel.from_seat),
        score=Span(f"{view.duel.total_for} : {view.duel.total_against}", "strong"),
        **{"for": side_span(pb.SIDE_FOR), "against": side_span(pb.SIDE_AGAINST)},
    )


def error_now(view: pb.View, short: bool = False) -> str:
    if not view.prediction:
        return ""
    error = own_error(view, [player.stones for player in view.players])
    text = _("your error: {error}") if short else _("your error if the game ended now: {error}")
    return text.format(error=error)


def still_to_come(view: pb.View, age: float) -> str:
    """Those whom the rematch awaits, each with their countdown if they have one."""
    notes = ((each.name, absence(view, each, age)) for each in view.expected)
    return listing([f"{name} ({note})" if note else name for name, note in notes], most=6)


def spectators(view: pb.View) -> str:
    """Without those whom the rematch awaits, who are still reading the result."""
    names = [name for name in view.spectators if name not in view.awaited]
    return _("Watching: {names}").format(names=listing(names, most=10)) if names else ""


def end_warning(view: pb.View) -> str:
    """Says so if this round may be the last."""
    if not view.round:
        return ""
    endings, missing = sure_endings(view), cards_missing(view)
    if pb.END_REASON_ROUND_LIMIT in endings:
        return _("This is the last round.")
    if pb.END_REASON_MIDDLE_EMPTY in endings:
        return _("This is the last stone from the middle. The game ends with this round.")
    if pb.END_REASON_DECK_SHORT in endings:
        return _("The deck is too short for another deal. The game ends with this round.")
    if missing > (0 if view.duel.plays else 1):  # The opening card is sure to come.
        return ngettext(
            "The deck is short. The game ends unless {count} more card is played this round.",
            "The deck is short. The game ends unless {count} more cards are played this round.",
            missing,
        ).format(count=missing)
    one_left = view.middle == 1 and not view.HasField("duel")
    return _("When the last stone leaves the middle, the game ends.") if one_left else ""


def _waiting_to_start(view: pb.View) -> str:
    if view.rated and all(player.ready for player in view.players):
        return _("Waiting for the ladder to draw a game.")
    if view.rated:
        return _("A rated game: no names, no chat, a clock. Whoever leaves it loses.")
    missing = fewest_players(view.settings) - len(view.players)
    if view.awaited:
        return _("Waiting for {names} to come back.").format(names=listing(view.awaited, most=4))
    if missing > 0:
        return ngettext(
            "Waiting for {count} more player.", "Waiting for {count} more players.", missing
        ).format(count=missing)
    away = [p.name for p in view.players if p.ready and not (p.bot or p.connected)]
    if away and all(player.ready for player in view.players):
        return _("Waiting for {names} to come back.").format(names=listing(away, most=4))
    return _("The game starts when all are ready.")
