"""How a game ended, and what comes after it."""

from elf import v1 as pb
from elf_rules.outlook import own_seat
from elf_rules.scoring import winners as winners_of
from elf_words.ladder import forfeits
from elf_words.language import N_, _, listing, ngettext
from elf_words.status import still_to_come

SHUFFLE_CHECKED = N_("The shuffle checked out: the deck was fixed before the first move.")
SHUFFLE_WRONG = N_("The shuffle did NOT check out: the server's record does not fit this game.")
NO_RECORD = N_("The server gave no record, so the shuffle is not checked.")


def ranking(result: pb.Result) -> list[int]:
    return sorted(range(len(result.errors)), key=result.errors.__getitem__)


def place_of(result: pb.Result, seat: int) -> int:
    return 1 + sum(other < result.errors[seat] for other in result.errors)


def winning_seats(game: pb.View | pb.GameRecord) -> list[int]:
    return winners_of(game.result, game.players)


def own_place(view: pb.View) -> str:
    """Empty for a winner and for a spectator."""
    if own_seat(view) in (None, *winning_seats(view)) or view.players[view.seat].forfeit:
        return ""
    place, error = place_of(view.result, view.seat), view.result.errors[view.seat]
    return _("You are in place {place}, with {error}.").format(place=place, error=error)


def verdict(view: pb.View) -> str:
    return " ".join(filter(None, [_who_wins(view), forfeits(view.players)]))


def _who_wins(view: pb.View) -> str:
    if not (winners := winning_seats(view)):
        return ""
    error = view.result.errors[winners[0]]
    text = ngettext(
        "{names} wins, with an error of {error}.",
        "{names} share the win, with an error of {error}.",
        len(winners),
    )
    if own_seat(view) in winners:
        winners = [seat for seat in winners if seat != view.seat]
        text = _("You share the win with {names}, with an error of {error}.")
        text = text if winners else _("You win, with an error of {error}.")
    names = listing([view.players[seat].name for seat in winners], most=9)
    return text.format(names=names, error=error)


def end_reason(view: pb.View) -> str:
    reasons = {
        pb.END_REASON_MIDDLE_EMPTY: _("The game ended in round {round}: the middle is empty."),
        pb.END_REASON_DECK_SHORT: _("The game ended in round {round}: the deck ran short."),
        pb.END_REASON_ROUND_LIMIT: _("The game ended in round {round}: that is the round limit."),
    }
    return reasons.get(view.result.reason, "").format(round=view.round)


def rematch_status(view: pb.View, age: float = 0) -> str:
    """How the next game's table fills, for those who still look at the result."""
    if view.phase != pb.PHASE_WAITING:
        return _("The next game has begun.")
    if view.rated:
        return ""
    own = view.players[view.seat] if view.HasField("seat") else None
    others = [player for player in view.players if player != own]
    seated = listing([player.name for player in others], most=6)
    texts = [_("A seat in the next game is kept for you.")] if own else []
    if own and len(others) > 1 and all(player.ready for player in others) and not view.awaited:
        texts.append(_("The others are ready, and wait for you."))
    elif seated:
        texts.append(_("At the rematch: {names}.").format(names=seated))
    if seated and view.awaited:
        texts.append(_("Still to come: {names}.").format(names=still_to_come(view, age)))
    return " ".join(texts)


def tally(view: pb.View) -> str:
    counts = ", ".join(f"{each.name} {each.games}" for each in view.wins)
    return _("Wins this evening: {wins}").format(wins=counts) if counts else ""


def game_summary(game: pb.GameRecord | pb.GameSummary) -> str:
    winners = game.winners if isinstance(game, pb.GameSummary) else winning_seats(game)
    names = [player.name for seat, player in enumerate(game.players) if seat in winners]
    return ngettext(
        "{table}, {players} players: {names} won",
        "{table}, {players} players: {names} shared the win",
        len(names),
    ).format(table=game.table, players=len(game.players), names=listing(names) or "–")
