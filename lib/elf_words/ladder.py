"""The ladder: its standings, and how a rated game went."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules.ladder import FAST_GAMES
from elf_words.language import N_, _, listing, ngettext

FORFEITS = {
    pb.FORFEIT_LEFT: N_("{name} left the game, and so lost it."),
    pb.FORFEIT_TOO_SLOW: N_("{name} ran out of time three times, and so lost the game."),
    pb.FORFEIT_AWAY: N_("{name} was not connected for too long, and so lost the game."),
    pb.FORFEIT_ILLEGAL_MOVE: N_("{name} sent an illegal move and no other, and so lost the game."),
}
NOBODY_YET = N_("Nobody has played a rated game yet.")


def forfeits(players: Sequence[pb.Player | pb.RecordedPlayer]) -> str:
    return " ".join(
        _(FORFEITS[p.forfeit]).format(name=p.name) for p in players if p.forfeit in FORFEITS
    )


def interval(standing: pb.Standing) -> str:
    return (
        _("fixed") if standing.low == standing.high else f"{standing.low:.0f}–{standing.high:.0f}"
    )


def games_line(standing: pb.Standing) -> str:
    text = ngettext("{games} game, {share}% won", "{games} games, {share}% won", standing.games)
    return text.format(games=standing.games, share=round(100 * standing.win_share))


def version_line(standing: pb.Standing) -> str:
    if standing.house:
        return _("house bot")
    is_new = standing.games < FAST_GAMES
    return (
        _("{version}, provisional").format(version=standing.version) if is_new else standing.version
    )


def own_seat_in(game: pb.GameSummary, name: str) -> int:
    return next((seat for seat, each in enumerate(game.players) if each.name == name), 0)


def outcome(game: pb.GameSummary, seat: int) -> str:
    if game.players[seat].forfeit:
        return _("forfeited")
    if seat not in game.winners:
        return _("lost")
    return _("won") if len(game.winners) == 1 else _("shared the win")


def opponents(game: pb.GameSummary, seat: int) -> str:
    names = [each.name for other, each in enumerate(game.players) if other != seat]
    return _("against {names}").format(names=listing(names, most=5))
