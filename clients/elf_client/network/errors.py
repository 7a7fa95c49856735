"""What the server and the network report, in the player's language."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from elf import v1 as pb
from elf_client.language import N_, _
from elf_client.ui.page import Mistake
from elf_sdk import Refused, Unreachable

_CHARACTERS = N_("It must have 1 to {limit} characters, and no control characters.")
_BUG = N_("The server did not understand this program. Upgrade both to the same version.")

REFUSALS = {
    pb.REASON_MALFORMED_REQUEST: _BUG,
    pb.REASON_BAD_NAME: N_("That name will not do. {characters}"),
    pb.REASON_BAD_TABLE_NAME: N_("That table name will not do. {characters}"),
    pb.REASON_BAD_TEXT: N_("That line cannot be said. {characters}"),
    pb.REASON_BAD_RECEIVER: N_("No player at this table is called {name}."),
    pb.REASON_BAD_SETTING: N_("The setting {setting} must be from {min} to {max}."),
    pb.REASON_BAD_REQUEST_ID: _BUG,
    pb.REASON_BAD_PAGE: _BUG,
    pb.REASON_BAD_AFTER_EVENT: _BUG,
    pb.REASON_EMPTY_MOVE: _BUG,
    pb.REASON_ILLEGAL_MOVE: N_("The rules do not allow that move."),
    pb.REASON_NO_SUCH_TABLE: N_("There is no table called {table}."),
    pb.REASON_NO_SUCH_GAME: N_("The server no longer has that game."),
    pb.REASON_NAME_TAKEN: N_("The name {name} is taken at this table. Choose another."),
    pb.REASON_TABLE_EXISTS: N_("There is already a table called {table}. Choose another name."),
    pb.REASON_TABLE_FULL: N_("Every seat at the table {table} is taken."),
    pb.REASON_GAME_STARTED: N_("The game at the table {table} has started."),
    pb.REASON_NO_SUCH_PROMPT: N_("It is not your turn."),
    pb.REASON_ALREADY_DECIDED: N_("That move came too late."),
    pb.REASON_GAME_NOT_OVER: N_("The game is not over yet."),
    pb.REASON_GAME_OVER: N_("The game is over. You can talk again at the rematch."),
    pb.REASON_UNKNOWN_TOKEN: N_("The server no longer knows your seat. Join again."),
    pb.REASON_WRONG_PASSWORD: N_(
        "The password is missing or wrong. Ask the host, and give it with --password."
    ),
    pb.REASON_SEAT_FREED: N_("You were away for too long, and lost your place. Join again."),
    pb.REASON_TABLE_DROPPED: N_("The table was closed, because its players were gone."),
    pb.REASON_PLAYERS_ONLY: N_("Only players can do that."),
    pb.REASON_CHAT_TOO_FAST: N_("You are talking too fast. Wait a moment."),
    pb.REASON_CHAT_FULL: N_("This table has had its {limit} lines of chat."),
    pb.REASON_TOO_MANY_STREAMS: N_("Your seat is open in {limit} programs. Close one."),
    pb.REASON_TOO_MANY_SPECTATORS: N_("The table already has {limit} spectators."),
    pb.REASON_TOO_MANY_TABLES: N_("The server already has {limit} tables. Try again later."),
    pb.REASON_TOO_MANY_GUESSES: N_("There were too many wrong passwords. Wait a moment."),
    pb.REASON_TOO_MANY_CHANGES: N_("There were too many changes at this table. Wait a moment."),
    pb.REASON_SERVER_STOPPING: N_("The server is stopping. Try again in a moment."),
    pb.REASON_CANNOT_STORE: N_("The server cannot store anything. Its disk may be full."),
    pb.REASON_SERVER_FAULT: N_("The server has a fault. Its log has the details."),
}

ADVICE = {
    "unknown_host": N_("No computer has that name. Check the spelling, or use its IP address."),
    "no_answer": N_(
        "Check that elf-server runs there, that you are on the same network, and that no firewall "
        "blocks the port."
    ),
    "tls_needed": N_("It hung up at once. If the server uses TLS, add --tls or --tls-ca FILE."),
    "tls_not_offered": N_("It does not speak TLS. Leave out --tls and --tls-ca."),
    "certificate": N_(
        "Its TLS certificate was not accepted. Give the certificate with --tls-ca FILE, and use a "
        "name or IP address that the certificate lists."
    ),
    "other_service": N_("Something answers there, but not Elf Steine. Check the port."),
    "lost": N_("The connection was lost and did not come back. Check the server and the network."),
}


@contextmanager
def refusal_is_mistake() -> Iterator[None]:
    """A refusal within becomes a notice on the page, which stays open."""
    try:
        yield
    except Refused as refused:
        raise Mistake(explain(refused)) from None


def explain(error: Refused | Unreachable) -> str:
    if isinstance(error, Unreachable):
        problem = _("Cannot reach {address}.").format(address=error.address)
        return f"{problem} {_(ADVICE[error.cause])}"
    if error.reason not in REFUSALS:
        return _("The server refused: {reason}").format(reason=error.message)
    details = defaultdict(lambda: "?", error.details)
    details["characters"] = _(_CHARACTERS).format_map(details)
    return _(REFUSALS[error.reason]).format_map(details)
