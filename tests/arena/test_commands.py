"""Outside commands, each of which gets a service for its seat."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from elf import v1 as pb
from elf_arena.seats import inside
from tests.arena.results import arena, records
from tests.bots.commands import run, specimen


def elf_bot(strategy):
    return f"cmd:elf-bot --strategy {strategy}"


@pytest.mark.slow
def test_a_strategy_plays_the_same_game_in_process_and_as_a_program(tmp_path):
    flags = "--seed", 5, "--games", 2, "--workers", 1, "--settings", '{"round_limit": 4}'
    arena("random", "steady", "steady", *flags, "--out", tmp_path / "in")
    arena(elf_bot("random"), elf_bot("steady"), "steady", *flags, "--out", tmp_path / "out")
    inside, outside = records(tmp_path / "in"), records(tmp_path / "out")
    assert len(inside) == 2
    for ours, theirs in zip(inside, outside, strict=True):
        assert (ours.moves, ours.result) == (theirs.moves, theirs.result)
        assert ours.offers == theirs.offers
    assert any(record.offers for record in inside)


@pytest.mark.slow
def test_a_command_that_fails_is_played_out_and_reported(tmp_path):
    crashes, leaves = elf_bot(specimen("Dies")), elf_bot(specimen("Raises"))
    players = crashes, leaves, "cmd:echo no luck&& exit 3", elf_bot("steady")
    standings = arena(*players, "--games", 1, "--out", tmp_path)
    faults = {fault["player"]: fault for fault in standings["faults"]}
    assert faults.keys() == set(players[:3])
    assert "exited with status 7" in faults[crashes]["problem"]
    assert faults[players[2]]["problem"].endswith("Its last line: no luck")
    assert standings["players"][0]["name"] == players[3]
    assert standings["players"][0]["wins"] == 1
    (record,) = records(tmp_path)
    makers = [made.made_by for made in record.moves if made.seat == faults[crashes]["seat"]]
    assert (makers[0], makers[-1]) == (pb.MADE_BY_PLAYER, pb.MADE_BY_STAND_IN)


@pytest.mark.parametrize(
    "own_way",
    [
        "--name bot-3 --table elsewhere --password=",
        pytest.param("--name bot-1", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_a_bot_that_ignores_its_name_and_table_gets_its_own_seat(tmp_path, own_way):
    """The first command is gone by then, and its seat must not pass to the next."""
    flags = "--seed", 3, "--games", 1, "--settings", '{"round_limit": 2}'
    careless = elf_bot(f"steady {own_way}")
    arena(specimen("CannotBeMade"), "steady", "steady", *flags, "--out", tmp_path / "in")
    standings = arena("cmd:exit 3", careless, careless, *flags, "--out", tmp_path / "out")
    [fault] = standings["faults"]
    assert (fault["player"], fault["seat"]) == ("cmd:exit 3", 0)
    [inside], [outside] = records(tmp_path / "in"), records(tmp_path / "out")
    assert inside.moves == outside.moves


@pytest.mark.slow
def test_strategies_see_and_fail_the_same_beside_a_command(tmp_path):
    flags = "--seed", 1, "--games", 1, "--settings", '{"round_limit": 2}'
    players = [specimen(name) for name in ("CountsEvents", "Cheats", "Dies")]
    alone = arena(*players, "steady", *flags, "--out", tmp_path / "in")
    beside = arena(*players, elf_bot("steady"), *flags, "--out", tmp_path / "out")
    assert len(alone["faults"]) == 2
    assert alone["faults"] == beside["faults"]
    [inside], [outside] = records(tmp_path / "in"), records(tmp_path / "out")
    assert inside.moves == outside.moves
    assert not outside.HasField("finished_at")


def test_a_command_that_does_not_exist_stops_the_tournament():
    errors = run("elf-arena", "cmd:no-such-bot", "steady", "--workers", 1, status=1)
    assert "The command 'no-such-bot' cannot be run" in errors


def test_on_windows_a_missing_program_is_told_from_one_that_fails(monkeypatch):
    monkeypatch.setattr(inside, "sys", SimpleNamespace(platform="win32"))
    assert inside.shell_could_not_run("no-such-bot", 1)
    assert not inside.shell_could_not_run("elf-bot", 1)


@pytest.mark.slow
def test_commands_that_hang_are_played_out_beside_a_strategy_that_hangs():
    never_joins = 'cmd:python -c "import time; time.sleep(600)"'
    players = never_joins, elf_bot(specimen("Hangs")), specimen("Hangs"), elf_bot("steady")
    standings = arena(*players, "--games", 1, "--timeout", 4)
    assert {fault["player"]: fault["problem"][:20] for fault in standings["faults"]} == {
        players[0]: "did not join within ",
        players[1]: "did not decide withi",
        players[2]: "did not decide withi",
    }


@pytest.mark.slow
def test_the_next_game_has_its_table_after_every_command_has_left():
    standings = arena(elf_bot(specimen("Raises")), "--seats", 3, "--games", 2, "--workers", 1)
    assert len(standings["faults"]) == 6


@pytest.mark.slow
def test_a_strategy_hears_a_commands_chat_and_answers_the_offer_that_it_waits_on(tmp_path):
    talker = f'cmd:"{sys.executable}" "{Path(__file__).with_name("talker.py")}"'
    flags = "--seats", 3, "--games", 1, "--settings", '{"round_limit": 3}', "--out", tmp_path
    assert not arena(talker, specimen("TrustsWhoKnowsThePassword"), specimen("Passive"), *flags)[
        "faults"
    ]
    [record] = records(tmp_path)
    [pact] = record.offers
    assert (pact.state, pact.ask_outcome) == (pb.OFFER_STATE_BINDING, pb.OUTCOME_KEPT)
