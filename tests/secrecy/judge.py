"""Who may see each field, and the check that a message holds just that, with the true values."""

from collections import defaultdict
from enum import Enum, auto
from functools import cache

from google.protobuf import empty_pb2, text_format
from google.protobuf.unknown_fields import UnknownFieldSet


class Role(Enum):
    """What a viewer is to one message. Spectators, other players and bystanders are just ANYONE."""

    ANYONE = auto()
    ONCE_ALL_PREDICTED = auto()
    AFTER_THE_END = auto()
    PLAYER = auto()  # Has a seat, and the field is about that seat.
    MOVER = auto()  # Must make this move, or made it. A blind dealer is no more than this.
    SIGHTED_DEALER = auto()
    RECEIVER = auto()  # Got cards in this deal.
    SPEAKER = auto()
    ADDRESSED = auto()  # Had one of the whisper's names at that time. Open talk is to everyone.


# Every field that can reach a viewer. It is seen if the viewer has one of its roles, and may also
# see the field that holds its message. A new field needs a place here, and its value in the model.
WHO_SEES = {
    Role.ANYONE: {
        "WatchResponse": "view events more events_check",
        "PlayResponse": "view events more events_check",
        "View": "game_id table settings phase players middle deck_size round duel commitment "
        "paused spectators awaited time_left offers wins expected wanting_seats claims ballots "
        "rated",
        "Table": "name phase settings players quick_match expected abandoned round",
        "Settings": "seats stones deck sighted_deal tie scoring first_challenger round_limit "
        "move_seconds no_offers",
        "Player": "name bot ready connected stand_in stones hand_size has_predicted hurried "
        "time_left kept broken hears_offers away_for forfeit",
        "Ballot": "motion name yes no needed time_left",
        "Voted": "voter motion name yes",
        "Decided": "motion name carried",
        "Returned": "name admitted_by",
        "Duel": "from_seat plays defender total_for total_against",
        "DuelPlay": "seat card side",
        "Card": "rank suit value",
        "Duration": "seconds nanos",
        "Event": "number made_by joined left presence started predicted dealt challenged played "
        "passed duel_ended awarded said offered answered settled settings_changed voted "
        "decided returned",
        "Joined": "name seat bot ready claim",
        "Left": "name seat timed_out claim",
        "Presence": "seat name ready connected stand_in hurried has_left",
        "Started": "settings players commitment deck_size",
        "Predicted": "seat",
        "Dealt": "seat round counts",
        "Challenged": "seat from_seat",
        "Played": "seat card side",
        "Passed": "seat",
        "DuelEnded": "winner side total_for total_against",
        "Awarded": "seat to_seat from_seat",
        "Said": "name seat to",
        "Offer": "id seat to_seat give ask accepted_by state made_after accepted_after "
        "closed_after declined_by give_outcome ask_outcome",
        "Term": "award_to take_side stay_out deal_to",
        "AwardTo": "seat",
        "TakeSide": "side",
        "DealTo": "seat cards",
        "Offered": "offer",
        "Answered": "offer_id seat accept",
        "Settled": "offer_id seat outcome",
        "SettingsChanged": "name settings",
        "Wins": "name games",
    },
    Role.ONCE_ALL_PREDICTED: {"View": "challenger turn", "Predicted": "first_challenger"},
    Role.PLAYER: {"View": "seat hand prediction"},
    Role.MOVER: {
        "View": "prompt",
        "Prompt": "id default_move choices time_left",
        "Predicted": "stones",
        "Dealt": "seats",
    },
    Role.SIGHTED_DEALER: {"Prompt": "drawn", "Dealt": "drawn"},
    Role.RECEIVER: {"Dealt": "cards"},
    Role.SPEAKER: {"Said": "text remark"},
    Role.ADDRESSED: {"Said": "text remark"},
    Role.AFTER_THE_END: {
        "View": "result",
        "Event": "finished",
        "Finished": "result",
        "Result": "reason stones predictions errors winners seed",
        "Prediction": "stones",
        "GameRecord": "format_version game_id settings players commitment moves result table "
        "finished_at offers",
        "GameSummary": "game_id table players winners rounds finished_at",
        "RecordedPlayer": "name bot hears_offers version forfeit",
        "RecordedMove": "seat move made_by link_down",
        "Timestamp": "seconds nanos",
    },
}
_MOVES = {
    "Move": "predict deal challenge play pass_turn award",
    "Predict": "stones",
    "Deal": "seats",
    "Challenge": "from_seat",
    "Play": "card side",
    "Award": "seat",
}
WHO_SEES[Role.MOVER] |= _MOVES
WHO_SEES[Role.AFTER_THE_END] |= _MOVES


@cache
def fields_of(role):
    """As pairs of a message's name and a field's."""
    return {(kind, name) for kind, names in WHO_SEES[role].items() for name in names.split()}


def judge(got, truth, roles):
    """Fails unless `got` is the truth, less all that these roles may not see.

    So a secret cannot hide in a public field's value, in an order, or in an unknown field either.
    """
    allowed = type(truth)()
    allowed.CopyFrom(truth)
    _cut(allowed, frozenset(roles))
    assert got.SerializeToString() == allowed.SerializeToString(), (
        f"{sorted(role.name for role in roles)} got\n"
        f"{text_format.MessageToString(got, as_one_line=True, print_unknown_fields=True)}\n"
        f"and should get\n{text_format.MessageToString(allowed, as_one_line=True)}"
    )


@cache
def _seen_by(roles):
    return set().union(*map(fields_of, roles))


def _cut(message, roles):
    for field, value in message.ListFields():
        if (message.DESCRIPTOR.name, field.name) not in _seen_by(roles):
            message.ClearField(field.name)
        elif field.message_type:
            for part in value if field.is_repeated else [value]:
                _cut(part, roles)


def judge_bytes(data, descriptor):
    """A parser keeps only a field's last value, so a secret could travel in an earlier one."""
    values = defaultdict(list)
    for entry in UnknownFieldSet(empty_pb2.Empty.FromString(data)):
        assert entry.field_number in descriptor.fields_by_number, f"unknown in {descriptor.name}"
        values[descriptor.fields_by_number[entry.field_number]].append(entry.data)
    for oneof in descriptor.oneofs:
        assert len(values.keys() & set(oneof.fields)) <= 1, f"{oneof.full_name} is sent twice"
    for field, parts in values.items():
        if field.message_type:
            for part in parts if field.is_repeated else [b"".join(parts)]:
                judge_bytes(part, field.message_type)
        elif not field.is_repeated:
            assert len(set(parts)) == 1, f"{field.full_name} is sent with the values {parts}"
