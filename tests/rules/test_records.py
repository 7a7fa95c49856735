import itertools
import json
import re
from pathlib import Path

import pytest
from google.protobuf import json_format

from elf import v1 as pb
from elf_rules import RecordError, dump_record, parse_record, verify_record
from tests.rules.positions import PASS, new_game, play_until

RECORD = play_until(new_game(), pb.PHASE_FINISHED).record()
RECORD.players[0].name = "Jörg"
TEXT = dump_record(RECORD)


def fault(data):
    with pytest.raises(RecordError) as raised:
        verify_record(parse_record(data))
    return raised.value


def changed(**fields):
    return json.dumps(json.loads(TEXT) | fields).encode()


def test_a_record_of_format_1_still_opens_whole():
    stored = (Path(__file__).parent / "format-1.json").read_bytes()
    record = parse_record(stored)
    verify_record(record)
    whole = json.loads(stored) | {"offers": []}
    whole["settings"]["no_offers"] = False
    assert json.loads(dump_record(record)) == whole


def test_the_file_has_the_schemas_field_names_and_shows_zeros():
    assert json.loads(TEXT)["moves"][0] == {
        "seat": 0,
        "move": {"predict": {"stones": [3, 3, 3]}},
        "made_by": "MADE_BY_PLAYER",
    }


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")),
        TEXT.replace("\n", "\r\n").encode(),
        json.dumps(json.loads(TEXT), sort_keys=True, indent="\t").encode(),
        json_format.MessageToJson(RECORD).encode(),
        json_format.MessageToJson(pb.GetGameResponse(record=RECORD)).encode(),
        changed(weather={"rain": True}),
        changed(format_version="1"),
        TEXT.replace('"made_by"', '"thought_for": 3, "made_by"').encode(),
    ],
    ids=itertools.count(),
)
def test_a_record_opens_the_same_however_it_was_saved(data):
    assert parse_record(data) == RECORD


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_off_anywhere_is_called_so_or_its_last_line_is_named(encoding):
    data = TEXT.rstrip().encode(encoding)
    for end in range(len(TEXT[:20].encode(encoding)), len(data) - 1):
        error, left = fault(data[:end]), data[:end].decode(encoding, "ignore")
        if re.search(r": [a-z]+$", left):  # Half a word, such as "fal", may be a slip too.
            assert error.kind == "cut_off" or error.details == {"line": left.count("\n") + 1}
        else:
            assert error.kind == "cut_off"


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"", "empty"),
        (b"[" + b"[]," * 7_000_000 + b"[]]", "too_big"),
        (TEXT.encode("cp1252"), "bad_encoding"),
        (TEXT.encode().replace(b'"table": "', b'"table": "\xfc'), "bad_encoding"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not_a_record"),
        (b"[1, 2]", "not_a_record"),
        (b'{"name": "something else"}', "not_a_record"),
        (b'{"format_version":' * 100_000, "not_a_record"),
        (TEXT.replace(",", ";", 1).encode(), "not_json"),
        (changed(format_version=2, moves="changed in format 2"), "newer_format"),
        (changed(moves=7), "bad_field"),
        (changed(moves=[{"seat": 2**40}]), "bad_field"),
        (changed(moves=[7]), "bad_field"),
        (changed(moves=[[]]), "bad_field"),
        (changed(settings=[1]), "bad_field"),
        (changed(commitment=5), "bad_field"),
        (changed(table="\ud800"), "bad_field"),
        (changed(result=None), "no_result"),
        (changed(commitment="AAAA"), "bad_commitment"),
        (changed(players=[]), "bad_settings"),
        (changed(moves=[]), "moves_missing"),
    ],
    ids=itertools.count(),
)
def test_a_bad_file_gets_a_sentence_that_names_the_cause(data, kind):
    error = fault(data)
    assert error.kind == kind
    assert str(error).isprintable()


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (f"```json\n{TEXT}```\n", 1),
        (f"Here is the game:\n\n{TEXT}", 1),
        (f"{TEXT}```\n", len(TEXT.splitlines()) + 1),
        (TEXT.replace('"game_id"', "“game_id”"), 3),
    ],
    ids=itertools.count(),
)
def test_what_is_not_json_is_named_by_its_line(data, line):
    error = fault(data.encode())
    assert (error.kind, error.details) == ("not_json", {"line": line})


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ('"seat": 1', '"seat": NaN', "moves[1].seat"),
        ('"seat": 1', '"seat": true', "moves[1].seat"),
        ('"format_version": 1', '"format_version": NaN', "format_version"),
        ('"stones": [3, 3, 3]}}', '"stones": [3, 1e999]}}', "moves[0].move"),
        ('"DECK_STANDARD"', "1e999", "settings"),
        ('"DECK_STANDARD"', r'"\ud800"', "settings"),
        ('"stones": 11', '"stones": "eleven"', "settings.stones"),
        ('"bot": false', '"bot": "no"', "players.bot"),
    ],
)
def test_a_wrong_value_is_named_by_its_field(old, new, field):
    error = fault(TEXT.replace(old, new, 1).encode())
    assert str(error) == f"The record's field {field} has a value of the wrong kind."


def test_an_illegal_move_is_named_by_its_number():
    record = parse_record(TEXT.encode())
    record.moves[5].move.CopyFrom(PASS)
    assert str(fault(dump_record(record).encode())).startswith("Move 6, by seat")


def test_a_move_after_the_end_is_illegal():
    record = parse_record(TEXT.encode())
    record.moves.add(move=PASS)
    assert "already over" in str(fault(dump_record(record).encode()))


@pytest.mark.parametrize("field", ["stones", "errors", "winners"])
def test_an_altered_result_is_found(field):
    record = parse_record(TEXT.encode())
    getattr(record.result, field)[0] += 1
    assert fault(dump_record(record).encode()).details == {"field": field}
