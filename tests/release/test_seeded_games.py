"""A seed gives the games that it gave in the release, and each seat sees the same of them."""

import json
import subprocess
from functools import cache

import pytest
from google.protobuf import descriptor_pb2, message_factory

from elf import v1 as pb
from elf_rules import parse_record
from tests.release.install import CHECKOUT, RELEASE

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]

# What today's arena must be told, so that it plays by the release's rules.
AS_RELEASED = {"no_offers": True} if "no_offers" in pb.Settings.DESCRIPTOR.fields_by_name else {}


@cache
def released_messages():
    image = subprocess.check_output(
        ["git", "show", f"{RELEASE}:proto/released.binpb"], cwd=CHECKOUT
    )
    return message_factory.GetMessages(descriptor_pb2.FileDescriptorSet.FromString(image).file)


def as_released(name, data):
    """What a program of the release reads in these bytes."""
    message = released_messages()[f"elf.v1.{name}"].FromString(data)
    message.DiscardUnknownFields()
    return message


def play(version, out, games, settings):
    players = "random", "steady", "steady"
    flags = "--seed=7", "--workers=1", "--timeout=60", "--json", "--games", games, "--out", out
    version.run("elf-arena", *players, *flags, "--settings", json.dumps(settings))
    paths = sorted((out / "records").iterdir())
    assert len(paths) == games
    return paths


def read(paths):
    records = (parse_record(path.read_bytes()) for path in paths)
    return [as_released("GameRecord", record.SerializeToString()) for record in records]


@pytest.mark.parametrize(
    ("games", "settings"),
    [
        (12, {"seats": 3}),
        (12, {"seats": 4, "sighted_deal": True, "tie": "TIE_CHALLENGER"}),
        (10, {"seats": 5, "deck": "DECK_SKAT", "scoring": "SCORING_SQUARED", "stones": 7}),
        (7, {"seats": 7, "deck": "DECK_JOKERS", "scoring": "SCORING_EXACT", "first_challenger": 9}),
        (3, {"seats": 13, "round_limit": 6, "sighted_deal": True}),
        (2, {"seats": 30, "round_limit": 2}),
    ],
    ids=lambda value: f"{value['seats']} seats" if isinstance(value, dict) else "",
)
def test_moves_views_and_events_are_the_same(old, new, tmp_path, games, settings):
    released = play(old, tmp_path / "old", games, settings)
    today = play(new, tmp_path / "new", games, settings | AS_RELEASED)
    for now, then in zip(read(today), read(released), strict=True):
        assert now == then
    seen = new.probe("views", *today[:2]).split(), old.probe("views", *released[:2]).split()
    assert seen[1]
    for lines in zip(*seen, strict=True):
        now, then = (as_released("WatchResponse", bytes.fromhex(line)) for line in lines)
        assert now == then


def test_a_tournament_begun_by_the_release_goes_on(old, new, tmp_path):
    settings, out = {"seats": 3, "round_limit": 5}, tmp_path / "begun"
    play(old, out, 4, settings)
    lines = (out / "games.jsonl").read_text()
    resumed = play(new, out, 9, settings)
    assert (out / "games.jsonl").read_text().startswith(lines)
    assert read(resumed) == read(play(old, tmp_path / "whole", 9, settings))
