"""What the server, the network and the check of a record report, in the player's language."""

from collections import defaultdict

from elf import v1 as pb
from elf_rules import RecordError, Refusal
from elf_sdk import Refused, Unreachable
from elf_sdk.errors import ADVICE
from elf_words.language import N_, _

_CLOSED = N_("That offer is no longer open.")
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
    pb.REASON_BAD_OFFER: _BUG,
    pb.REASON_NO_SUCH_OFFER: _CLOSED,
    pb.REASON_OFFER_CLOSED: _CLOSED,
    pb.REASON_NOT_YOUR_OFFER: N_("That offer was made to someone else."),
    pb.REASON_TOO_MANY_OFFERS: N_("You have made your {limit} offers for this round."),
    pb.REASON_NO_OFFERS: N_("This table plays without offers."),
    pb.REASON_WRONG_ROUND: N_("That came too late: the round is over."),
    pb.REASON_TERM_DECIDED: N_("That comes too late: one side no longer has the choice."),
    pb.REASON_TERM_CONFLICT: N_("One side has already given its word on that."),
    pb.REASON_NO_SUCH_PLAYER: N_("No player at this table is called {name}."),
    pb.REASON_NO_SUCH_ENTRANT: N_("Nobody on the ladder is called {name}."),
    pb.REASON_NO_LADDER: N_("This server has no ladder. Its host can open one with --ladder."),
    pb.REASON_RATED: N_("A rated game has no chat, no votes and no other house rules."),
    pb.REASON_NOT_AWAY: N_("{name} is here, or has only just gone."),
    pb.REASON_MAY_NOT_VOTE: N_("Only people who sit at the table can vote."),
    pb.REASON_REMOVED: N_("The table has voted against your place there."),
    pb.REASON_QUICK_MATCH: N_("A quick-match table keeps the usual rules. Make a new table."),
    pb.REASON_TOO_MANY_SEATED: N_("{seated} are seated, and these rules allow only {max}."),
    pb.REASON_NO_SUCH_TABLE: N_("There is no table called {table}."),
    pb.REASON_NO_SUCH_GAME: N_("No finished game has that id. It may still be running."),
    pb.REASON_NAME_TAKEN: N_("The name {name} is taken at this table. Choose another."),
    pb.REASON_TABLE_EXISTS: N_("There is already a table called {table}. Choose another name."),
    pb.REASON_TABLE_FULL: N_("Every seat at the table {table} is taken, or kept for someone."),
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
    pb.REASON_CHAT_FULL: N_("You have said all your {limit} lines at this table."),
    pb.REASON_TOO_MANY_STREAMS: N_("Your seat is open in {limit} programs. Close one."),
    pb.REASON_TOO_MANY_SPECTATORS: N_("The table already has {limit} spectators."),
    pb.REASON_TOO_MANY_TABLES: N_("All {limit} tables of the server are in use. Try again later."),
    pb.REASON_TOO_MANY_GUESSES: N_("There were too many wrong passwords. Wait a moment."),
    pb.REASON_TOO_MANY_CHANGES: N_("You have made too many changes at this table. Wait a moment."),
    pb.REASON_SERVER_STOPPING: N_("The server is stopping. Try again in a moment."),
    pb.REASON_CANNOT_STORE: N_(
        "The server cannot store anything now. Its disk may be full: tell the host."
    ),
    pb.REASON_SERVER_FAULT: N_("The server has a fault. Its log has the details."),
}

WRONG_KEY = N_("That is no key to this ladder, or it was revoked. Ask the host for a new one.")
_ABOUT_THE_LADDER = {  # By the key of a detail.
    "key": WRONG_KEY,
    "entrant": N_("The name {name} belongs to someone on the ladder. Choose another."),
}
_LENGTH = N_("It must have 1 to {limit} characters.")
TEXT_PROBLEMS = {
    "empty": _LENGTH,
    "too_long": _LENGTH,
    "control": N_("Take out the control character {character}."),
    "marks": N_("It has too many accents on one letter."),
}

RECORD_PROBLEMS = {
    "too_big": N_("The file is larger than the record of the longest game."),
    "empty": N_("The file is empty."),
    "cut_off": N_("The file is cut off before its end."),
    "bad_encoding": N_(
        "Line {line} is not UTF-8. Open the file in an editor, and save it as UTF-8."
    ),
    "not_json": N_("Line {line} is not valid JSON. The file must hold only the record."),
    "not_a_record": N_("The file is not a game record of Elf Steine."),
    "newer_format": N_(
        "The record has format {version}, from a newer Elf Steine. Upgrade to open it."
    ),
    "bad_field": N_("The record's field {problem} has a value of the wrong kind."),
    "no_result": N_("The record has no result, so its seed is unknown."),
    "bad_commitment": N_("The record's seed does not match its commitment."),
    "bad_settings": N_("The record's setting {setting} must be from {min} to {max}."),
    "illegal_move": N_("Move {move}, by {name}, is illegal."),
    "bad_offer": N_("Offer {offer} does not fit the game's moves and other offers."),
    "moves_missing": N_("The record stops after {moves} moves, before the game is over."),
    "wrong_result": N_("The record's result does not follow from its moves: see result.{field}."),
}


def explain(error: Refused | Refusal | Unreachable) -> str:
    if isinstance(error, Unreachable):
        problem = _("Cannot reach {address}.").format(address=error.address)
        return f"{problem} {_(ADVICE[error.cause])}"
    if error.reason not in REFUSALS:
        return _("The server refused: {reason}").format(reason=error.message)
    details = defaultdict(lambda: "?", {key: str(value) for key, value in error.details.items()})
    details["characters"] = _(TEXT_PROBLEMS.get(details["cause"], _LENGTH)).format_map(details)
    special = (text for key, text in _ABOUT_THE_LADDER.items() if key in error.details)
    return _(next(special, REFUSALS[error.reason])).format_map(details)


def explain_record(error: RecordError, record: pb.GameRecord) -> str:
    details = defaultdict(lambda: "?", error.details)
    names = {seat: player.name for seat, player in enumerate(record.players)}
    if isinstance(seat := details["seat"], int):
        details["name"] = names.get(seat, _("seat {seat}").format(seat=seat))
    english = RECORD_PROBLEMS[error.kind]
    if error.kind == "illegal_move" and _(english) == english:  # The rules speak only English.
        return f"{english.format_map(details)} {details['problem']}"
    return _(english).format_map(details)
