"""`--out`: what is saved, and how a tournament goes on from it."""

import json
import math
import shutil
import sys
from pathlib import Path

import pytest

from elf import v1 as pb
from elf_arena.folder import Folder
from elf_arena.tournament import ArenaError, Tournament
from tests.arena.results import arena, records, untimed
from tests.arena.students import bots
from tests.bots.commands import finish, run, specimen, started, wait_until

SAMPLE = Path(__file__).parent / "format_1"
PLAYERS = specimen("Passive"), specimen("Raises"), "steady"
TOURNAMENT = Tournament(bots(PLAYERS), pb.Settings(seats=3, round_limit=2, no_offers=True), 1)


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "sample")


def saved_games(path, tournament=TOURNAMENT):
    with Folder(path) as folder:
        return sorted(folder.begin(tournament, 3, {})[1])


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.slow
def test_it_goes_on_after_an_interruption_as_if_there_had_been_none(tmp_path):
    players, lines = ("random", specimen("Passive")), tmp_path / "games.jsonl"
    flags = "--games", 10**5, "--workers", 1, "--out", tmp_path
    with started("elf-arena", *players, *flags) as process:
        wait_until(lambda: lines.exists() and lines.read_bytes().count(b"\n") > 1)
        process.terminate()
        assert "The same command goes on from here." in finish(process, 130)
    before = lines.read_bytes()
    games = before.count(b"\n") + 3
    resumed = arena(*players, "--games", games, "--out", tmp_path)
    assert lines.read_bytes().startswith(before)
    assert len(records(tmp_path)) == games
    assert resumed == arena(*players, "--games", games, "--seed", resumed["seed"])
    assert resumed == untimed(json.loads((tmp_path / "standings.json").read_text()))


@pytest.mark.slow
def test_fewer_games_drop_no_result_and_the_timeout_stays(tmp_path):
    players = "steady", "random", "random"
    first = arena(*players, "--games", 6, "--timeout", 20, "--out", tmp_path)
    shutil.rmtree(tmp_path / "records")
    assert arena(*players, "--games", 3, "--out", tmp_path) == first
    assert arena(*players, "--out", tmp_path) == first
    assert not records(tmp_path)
    errors = run("elf-arena", *players, "--timeout", 1, "--out", tmp_path, status=1)
    assert "another tournament, with timeout 20" in errors


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_that_an_editor_has_saved_again_lose_nothing(sample, encoding):
    for name in ("tournament.json", "games.jsonl"):
        (sample / name).write_text((SAMPLE / name).read_text() + "\n", encoding, newline="\r\n")
    assert saved_games(sample) == [0, 1, 2]
    assert not (sample / "damaged.txt").exists()


def test_a_folder_of_the_first_format_opens(sample):
    standings = arena(*PLAYERS, "--settings", '{"round_limit": 2}', "--out", sample)
    stored = untimed(json.loads((SAMPLE / "standings.json").read_text()))
    stored["settings"]["no_offers"] = True
    assert (
        standings == stored == arena(*PLAYERS, "--settings", '{"round_limit": 2}', "--out", sample)
    )
    assert (sample / "games.jsonl").read_text() == (SAMPLE / "games.jsonl").read_text()
    assert len(records(sample)) == 3


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-30],
        lambda text: text[:-30] + b"\0\xff" * 15,
        lambda text: text[: text.rindex(b'{"format')] + b"[1]\n",
        lambda text: text[: text.rindex(b'{"format')] + b"[" * 10**5,
        lambda text: b'"game": 1e99'.join(text.rsplit(b'"game": 3', 1)),
        lambda text: b'"rounds": "x", "y": '.join(text.rsplit(b'"rounds": ', 1)),
        lambda text: b'"seat": 9'.join(text.rsplit(b'"seat": ', 1)),
        lambda text: b'"errors": [9, '.join(text.rsplit(b'"errors": [', 1)),
    ],
)
def test_only_the_game_of_a_damaged_line_is_played_again(sample, damage):
    lines = sample / "games.jsonl"
    lines.write_bytes(damage(lines.read_bytes()))
    assert saved_games(sample) == [0, 1]
    assert (sample / "damaged.txt").read_bytes().count(b"\n") == 1
    assert lines.read_text().splitlines() == (SAMPLE / "games.jsonl").read_text().splitlines()[:2]


def test_two_tournaments_are_never_mixed(sample):
    with pytest.raises(ArenaError, match="another tournament, with seed 1"):
        saved_games(sample, Tournament(bots(PLAYERS), TOURNAMENT.settings, 2))
    with pytest.raises(ArenaError, match="another tournament, with players"):
        saved_games(sample, Tournament(bots(PLAYERS[::-1]), TOURNAMENT.settings, 1))
    with Folder(sample), pytest.raises(ArenaError, match="Another elf-arena is using"):
        saved_games(sample)
    assert saved_games(sample) == [0, 1, 2]


@pytest.mark.parametrize(
    ("plan", "sentence"),
    [
        ('{"format_version": 4}', "newer Elf Steine"),
        ("{", "damaged"),
        pytest.param("[" * 10**5, "damaged", id="deep"),
        *(
            (json.dumps(json.loads((SAMPLE / "tournament.json").read_text()) | change), "damaged")
            for change in (
                {"games": 10**9},
                {"seats": 10**12},
                {"timeout": math.inf},
                {"seed": "1"},
            )
        ),
        (None, "is in the way"),
    ],
)
def test_a_folder_that_it_cannot_read_is_left_alone(sample, plan, sentence):
    (sample / "tournament.json").unlink()
    if plan:
        (sample / "tournament.json").write_text(plan)
    with pytest.raises(ArenaError, match=sentence):
        saved_games(sample)
    assert (sample / "games.jsonl").read_bytes() == (SAMPLE / "games.jsonl").read_bytes()
