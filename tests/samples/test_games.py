"""Records and tournaments that a release wrote. Never write these files again."""

import json
import shutil
from base64 import b64encode
from pathlib import Path

import pytest
from google.protobuf import json_format

from elf import v1 as pb
from elf_rules import dump_record, parse_record, verify_record
from tests.bots.commands import run

HERE = Path(__file__).parent
RECORDS = "three-seats sighted-deal skat-deck jokers thirteen-seats thirty-seats offers"


@pytest.mark.parametrize("name", RECORDS.split())
def test_a_record_opens_whole_and_its_seed_still_gives_its_game(name):
    stored = (HERE / "records" / f"{name}.json").read_bytes()
    record = parse_record(stored)
    verify_record(record)
    assert record == json_format.Parse(stored, pb.GameRecord())  # It refuses an unknown field.
    assert parse_record(dump_record(record).encode()) == record


@pytest.mark.parametrize("name", ["tournament_1", "tournament_2"])
def test_a_tournament_goes_on_with_the_deals_that_its_release_would_have_made(name, tmp_path):
    out = shutil.copytree(HERE / name, tmp_path / name)
    flags = "--games=6", "--workers=1", "--settings", '{"seats": 3, "round_limit": 2}', "--json"
    standings = json.loads(run("elf-arena", "random", "steady", "steady", *flags, "--out", out))
    assert standings["games"] == 6
    assert (out / "games.jsonl").read_bytes().startswith((HERE / name / "games.jsonl").read_bytes())
    records = [parse_record(path.read_bytes()) for path in sorted((out / "records").iterdir())]
    commitments = [b64encode(record.commitment).decode() for record in records]
    assert commitments == (HERE / f"{name}.commitments.txt").read_text("ascii").split()
