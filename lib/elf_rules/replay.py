"""Plays a record again, and so checks it."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias

from elf import v1 as pb
from elf_rules.actions import read_move
from elf_rules.game import Game
from elf_rules.redact.records import RECORD_FORMAT
from elf_rules.refusal import Refusal
from elf_rules.shuffle import SEED_BYTES, commit_to
from elf_rules.state import MadeMove

RecordProblem: TypeAlias = Literal[
    "too_big",
    "empty",
    "cut_off",
    "bad_encoding",  # line
    "not_json",  # line
    "not_a_record",
    "newer_format",  # version
    "bad_field",  # problem
    "no_result",
    "bad_commitment",
    "bad_settings",  # setting, min, max
    "illegal_move",  # move (from 1), seat, problem
    "bad_offer",  # offer (its id)
    "moves_missing",  # moves
    "wrong_result",  # field
]


class RecordError(ValueError):
    """A record that cannot be read or does not check out.

    The text is a sentence that names the cause. `kind` and `details` say the same to a program.
    """

    def __init__(self, kind: RecordProblem, message: str, **details: str | int) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message


class Talk(NamedTuple):
    """A seat makes an offer, answers it, or withdraws its own by not accepting it."""

    seat: int
    offer: pb.Offer
    accept: bool | None  # None when it is made.


def check_format(version: int) -> None:
    if version > RECORD_FORMAT:
        message = f"The record has format {version}, from a newer Elf Steine. Upgrade to open it."
        raise RecordError("newer_format", message, version=version)
    if version < 1:
        raise RecordError("not_a_record", "This is not a game record: it has no format_version.")


def replay(record: pb.GameRecord) -> Iterator[Game]:
    """Yields one and the same game, at the start and after each move. Raises `RecordError`.

    The offers and answers between two moves come with the earlier one.
    """
    game, talk = _start(record), _talk_by_move(record)
    yield game
    for number, made in enumerate(record.moves, 1):
        _move(game, made, number)
        for each in talk.get(number, ()):
            _say(game, each)
        yield game
    _check_end(record, game)


def retrace(record: pb.GameRecord) -> tuple[Game, Iterator[tuple[int, Talk | pb.RecordedMove]]]:
    """The game, and each thing just before it is done in it, with the number of the next move."""
    game, talk = _start(record), _talk_by_move(record)

    def deeds() -> Iterator[tuple[int, Talk | pb.RecordedMove]]:
        for number, made in enumerate(record.moves, 1):
            for each in talk.get(number - 1, ()):
                yield number, each
                _say(game, each)
            yield number, made
            _move(game, made, number)

    return game, deeds()


def verify_record(record: pb.GameRecord) -> None:
    """Checks the commitment, every move and the result. Raises `RecordError`."""
    for _ in replay(record):
        pass


def _start(record: pb.GameRecord) -> Game:
    check_format(record.format_version)
    if not record.HasField("result"):
        raise RecordError("no_result", "The record has no result, so its seed is unknown.")
    seed = record.result.seed
    if len(seed) != SEED_BYTES or commit_to(seed) != record.commitment:
        raise RecordError("bad_commitment", "The record's seed does not match its commitment.")
    try:
        return Game(record.settings, record.players, seed)
    except Refusal as refusal:
        message = f"The record's settings do not fit the rules or its players. {refusal}"
        raise RecordError("bad_settings", message, **refusal.details) from None


def _talk_by_move(record: pb.GameRecord) -> dict[int, list[Talk]]:
    """A record has no order within one gap between moves. Offers first is always a legal one."""
    talk = defaultdict(list)
    for offer in record.offers:
        talk[offer.made_after].append(Talk(offer.seat, offer, None))
    for offer in record.offers:
        answers = talk[offer.accepted_after or offer.closed_after or offer.made_after]
        answers += [Talk(seat, offer, False) for seat in offer.declined_by]
        if offer.HasField("accepted_by"):
            answers.append(Talk(offer.accepted_by, offer, True))
        if offer.state == pb.OFFER_STATE_WITHDRAWN:
            answers.append(Talk(offer.seat, offer, False))
    return talk


def _say(game: Game, talk: Talk) -> None:
    try:
        if talk.accept is None:
            game.make_offer(talk.seat, talk.offer)
        else:
            game.answer_offer(talk.seat, talk.offer.id, talk.accept)
    except (Refusal, ValueError):
        raise _bad_offer(talk.offer) from None


def _move(game: Game, made: pb.RecordedMove, number: int) -> None:
    try:
        game._apply(MadeMove(made.seat, read_move(made.move), made.made_by, made.link_down))
    except Refusal as refusal:
        problem = refusal.message if game.waiting_for() else "The game was already over."
        message = f"Move {number}, by seat {made.seat}, is illegal. {problem}"
        raise RecordError(
            "illegal_move", message, move=number, seat=made.seat, problem=problem
        ) from None


def _bad_offer(offer: pb.Offer) -> RecordError:
    message = f"Offer {offer.id} does not fit the game's moves and other offers."
    return RecordError("bad_offer", message, offer=offer.id)


def _check_end(record: pb.GameRecord, game: Game) -> None:
    if game.waiting_for():
        moves = len(record.moves)
        message = f"The record stops after {moves} moves, before the game is over."
        raise RecordError("moves_missing", message, moves=moves)
    claimed, real = pb.Result(), game.view().result
    claimed.CopyFrom(record.result)
    claimed.DiscardUnknownFields()
    for field in real.DESCRIPTOR.fields_by_name:
        if getattr(claimed, field) != getattr(real, field):
            message = f"The record's result does not follow from its moves: see result.{field}."
            raise RecordError("wrong_result", message, field=field)
    for claimed_offer, real_offer in zip_longest(record.offers, game._state.pacts.offers):
        offer = deepcopy(claimed_offer)
        offer.DiscardUnknownFields()
        if offer != real_offer:
            raise _bad_offer(offer)
