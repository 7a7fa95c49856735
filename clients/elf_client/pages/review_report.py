"""A review for a file or a pipe: as text, or as JSON."""

import json
from collections.abc import Iterator

from google.protobuf.json_format import MessageToDict

from elf import v1 as pb
from elf_bots.review.findings import Review, Verdict
from elf_session.past_games import placing_of
from elf_session.review import seat_review
from elf_words.language import _
from elf_words.review import percent, reason_words
from elf_words.text import Text, line, plain


def review_text(record: pb.GameRecord, seat: int | None) -> Iterator[Text]:
    """Of that seat, which is taken to be the reader's, or of each."""
    review = _review(record, seat)
    for each in sorted(review.predictions):
        yield from spoken_review(record, review, each, is_own=each == seat)
        yield ""


def spoken_review(record: pb.GameRecord, review: Review, seat: int, is_own: bool) -> Iterator[Text]:
    yield review_heading(record, seat)
    chances = (f"{number}: {percent(chance)}" for number, chance in review.chances(seat).items())
    own = _("Your chance of winning, by move: {chances}.")
    other = _("Their chance of winning, by move: {chances}.")
    yield (own if is_own else other).format(chances=", ".join(chances))
    for heading, texts in seat_review(review, seat, is_own):
        yield heading + ":"
        yield from (line("  ", text) for text in texts)


def review_heading(record: pb.GameRecord, seat: int) -> str:
    text = _("Review for {name}: place {place} of {players}, error {error}")
    return text.format(name=record.players[seat].name, **placing_of(record, seat, {})._asdict())


def review_json(record: pb.GameRecord, seat: int | None) -> str:
    review = _review(record, seat)
    moves = [{"seat": each.seat, "win_chance": round(each.win_chance, 4)} for each in review.moves]
    players = [
        {
            "seat": each,
            "name": record.players[each].name,
            "prediction": _verdict(review.predictions[each], each == seat),
            "costliest": [_verdict(verdict, each == seat) for verdict in review.costliest[each]],
        }
        for each in sorted(review.predictions)
    ]
    return json.dumps({"moves": moves, "players": players}, indent=2)


def _review(record: pb.GameRecord, seat: int | None) -> Review:
    from elf_bots.review.reviewer import review_game  # Only a review needs NumPy.

    return review_game(record, None if seat is None else [seat])


def _verdict(verdict: Verdict, is_own: bool) -> dict[str, object]:
    fields = {"number": verdict.number, **_choice(verdict.played, verdict.win_chance)}
    if (better := verdict.better) is None:
        return fields | {"better": None}
    reason = plain(reason_words(verdict.view, better.reason, is_own))
    return fields | {"better": _choice(better.move, better.win_chance) | {"reason": reason}}


def _choice(move: pb.Move, chance: float) -> dict[str, object]:
    """The move as a record has it."""
    fields = MessageToDict(
        move, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    return {"move": fields, "win_chance": round(chance, 4)}
