"""Folders as students hand them in, late, and again."""

import json
import os
import shutil
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from elf import v1 as pb
from elf_arena.entry import Named, read_player
from elf_arena.plan import Wish, make_plan
from elf_arena.report import as_text
from elf_arena.tournament import Tournament
from elf_arena.tryout import Places
from elf_rules.shuffle import commit_to, fixed_seed
from tests.arena.results import arena, records, untimed
from tests.arena.students import bots, program, student
from tests.bots.commands import run

SHORT = "--seed", 1, "--workers", 1, "--settings", '{"round_limit": 1}'
SAMPLE = Path(__file__).parent / "format_2"


def class_of(folder, *flags):
    entries = sorted(path.relative_to(folder) for path in folder.glob("students/*"))
    return arena(*entries, *SHORT, *flags, cwd=folder)


def games_in(folder):
    return [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]


def test_each_has_its_own_helper_and_the_broken_are_left_out(tmp_path):
    students, names = tmp_path / "students", {"Jürgen Müller", "a=b", "Ann (v2)"}
    for name in names:
        student(students, name, guess=1)
    student(students / "zipped", "inner", guess=2)
    (student(students, "typo") / "helper.py").write_text("def f(:\n")
    (students / "empty").mkdir()
    (students / "notes.txt").touch()
    standings = class_of(tmp_path, "--games", 8)
    assert {player["name"] for player in standings["players"]} == {*names, "zipped"}
    assert not standings["faults"]
    problems = {Path(each["name"]).name: each["problem"] for each in standings["left_out"]}
    assert problems.keys() == {"typo", "empty", "notes.txt"}
    assert "(helper.py, line 1)" in problems["typo"]
    assert list(map(set, standings["same_prediction"])) == [names]
    for player in standings["players"]:
        player["mean_decision_ms"] = None
    assert "use elf-arena --compare NEW OLD" in as_text(standings)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs sh, and a name that is not UTF-8")
def test_programs_play_beside_strategies_and_those_that_do_not_start_are_left_out(tmp_path):
    students = tmp_path / "students"
    student(students, "python").rename(students / os.fsdecode(b"J\xfcrgen"))
    (student(students, "loops") / "helper.py").write_text("import os; os._exit(4)")
    program(students, "the shell's", "test -f run && exec elf-bot --strategy steady")
    program(students, "quits", "echo no compiler; exit 1")
    program(students, "not executable", "exit 0", mode=0o644)
    standings = class_of(tmp_path, "--games", 1, "--seats", 3, "--out", "out", "--html", "pages")
    assert (len(standings["players"]), standings["faults"]) == (2, [])
    problems = {each["name"]: each["problem"] for each in standings["left_out"]}
    assert problems["quits"].endswith("Its last line: no compiler")
    assert "chmod +x" in problems["not executable"]
    assert "status 4" in problems["loops"]


@pytest.mark.parametrize(
    ("text", "name", "player"),
    [
        ("steady", "steady", "steady"),
        ("old=steady", "old", "steady"),
        ("cmd:bot --level=2", "cmd:bot --level=2", "cmd:bot --level=2"),
        ("two=cmd:bot --level=2", "two", "cmd:bot --level=2"),
        ("./steady/", "steady", "bot.py"),
        ("Ju\u0308rgen", "Jürgen", "bot.py"),
        ("new=steady/bot.py:Bot", "new", "steady/bot.py:Bot"),
    ],
)
def test_the_ways_to_name_a_player(tmp_path, monkeypatch, text, name, player):
    monkeypatch.chdir(tmp_path)
    student(tmp_path, "steady")
    student(tmp_path, "Ju\u0308rgen")
    assert read_player(text).bot[:2] == (name, player)


@pytest.mark.parametrize(("players", "games"), [(3, 150), (4, 200), (7, 700), (30, 3000)])
def test_the_default_number_of_games_grows_with_the_field(players, games):
    wish = Wish(list(map(Named, bots(["random"] * players))), pb.Settings())
    assert make_plan(wish, {}, Places(Path(), Path())).games == games


def test_a_latecomer_meets_everyone_as_often_as_the_others_do():
    tournament = Tournament(bots("abcdefghij"), pb.Settings(seats=4), 1)
    early = Tournament(tournament.bots[:8], tournament.settings, 1)
    late = tournament.with_latecomers(8, 4000)
    lineups = list(map(late.lineup, range(late.fewest_games())))
    assert lineups[:4000] == list(map(early.lineup, range(4000)))
    seats = Counter(player for lineup in lineups for player in lineup)
    assert max(seats.values()) < 1.01 * min(seats.values())
    met = Counter(pair for lineup in lineups for pair in combinations(sorted(lineup), 2))
    with_late = [met[pair] for pair in met if pair[1] >= 8]
    assert len(met) == 45
    assert sum(with_late) / 17 == pytest.approx(met.total() / 45, rel=0.02)


@pytest.mark.slow
def test_a_late_entry_catches_up_and_a_changed_one_meets_the_same_players_with_new_cards(tmp_path):
    students, out = tmp_path / "students", tmp_path / "out"
    for guess, name in enumerate("bcdef"):
        student(students, name, guess % 3, line="open('log.txt', 'a').write('.')")
    class_of(tmp_path, "--games", 20, "--seats", 4, "--out", out)
    before = games_in(out)
    decks = [record.commitment for record in records(out)]
    (students / "c" / "helper.py").write_text("WHO, GUESS = 'c', 0\n")
    class_of(tmp_path, "--out", out)
    for game, record in zip(before, records(out), strict=True):
        assert (record.commitment in decks) == (1 not in game["players"])
    assert sorted(game["players"] for game in games_in(out)) == sorted(g["players"] for g in before)
    assert games_in(out / "replaced-1") == [game for game in before if 1 in game["players"]]
    before = games_in(out)
    student(students, "a")
    joined = class_of(tmp_path, "--out", out)
    assert games_in(out)[:20] == before
    assert {player["seats_played"] for player in joined["players"]} == {40}
    assert not (out / "replaced-2").exists()
    (students / "b" / "bot.py").write_text("broken")
    without = class_of(tmp_path, "--out", out)
    assert (without["games"], len(without["players"])) == (20, 5)


@pytest.mark.parametrize(
    ("name", "flags"), [("format_2", ()), ("format_3", ("field/x", "field/y", "--each"))]
)
def test_a_saved_class_opens(tmp_path, name, flags):
    """Its last player came late. Never write these samples again."""
    folder = shutil.copytree(sample := SAMPLE.with_name(name), tmp_path / "sample")
    entries = sorted(path.relative_to(folder) for path in folder.glob("students/*"))
    standings = arena(*flags, *entries, *SHORT, "--out", "out", cwd=folder)
    assert standings == untimed(json.loads((sample / "out/standings.json").read_text()))
    assert games_in(folder / "out") == games_in(sample / "out")


@pytest.mark.slow
def test_a_class_of_the_second_format_goes_on_though_its_seed_was_published(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "sample")
    student(folder / "students", "b"), student(folder / "students", "e")
    games = class_of(folder, "--out", "out", "--html", "pages", "--feedback", "notes")["games"]
    known = {commit_to(fixed_seed(1, f"deal-{deal}")) for deal in range(1, 99)}
    assert len(records(folder / "out")) == games > 12
    for record in records(folder / "out"):
        is_new = any(player.name[0] in "be" for player in record.players)
        assert (record.commitment in known) != is_new
    handed_out = [*folder.glob("pages/games/*"), *folder.glob("notes/*/games/*")]
    assert not any("arena-1-" in path.read_text("utf-8") for path in handed_out)


@pytest.mark.slow
def test_the_report_on_thirty_is_brief_and_one_that_hangs_is_soon_not_asked(tmp_path):
    folders = [
        student(tmp_path, f"{n} von und zu Hohenzollern-Sigmaringen", n % 4) for n in range(29)
    ]
    folders.append(student(tmp_path, "hangs", line="while True: pass"))
    lines = run(
        "elf-arena", *folders, *SHORT, "--games", 180, "--timeout", 1, "--out", tmp_path / "out"
    ).splitlines()
    assert len(lines) < 70
    assert max(map(len, lines[:33])) <= 100
    problems = Counter(
        f["problem"][:19] for game in games_in(tmp_path / "out") for f in game["faults"]
    )
    assert problems == {"did not decide with": 8, "was no longer asked": 16}
