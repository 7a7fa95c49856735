"""`--each`, with what a teacher takes from it: the spreadsheet and the feedback."""

import csv
import json
import re
import shlex
import shutil
import subprocess
from collections import Counter
from itertools import product

import pytest

from elf import v1 as pb
from elf_arena.feedback import folder_names
from elf_arena.spreadsheet import write_csv
from elf_arena.tournament import Bot, Tournament
from elf_rules import replay
from tests.arena.results import arena, records
from tests.arena.students import program, strategy, student
from tests.bots.commands import run

SHORT = "--workers", 1, "--settings", '{"round_limit": 2}'


def exam(folder, *flags):
    entries = sorted(path.relative_to(folder) for path in folder.glob("students/*"))
    return arena("--each", *entries, *SHORT, "--out", "out", *flags, cwd=folder)


def text_of(folder):
    return "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.is_file())


def test_entries_never_meet_and_each_has_every_deal_once_in_the_same_seat():
    bots = tuple(Bot(name, name) for name in "abcdeXYZ")
    tournament = Tournament(bots, pb.Settings(seats=4), 1, field=5)
    decks, seats = set(), Counter()
    for first in range(0, 60, 3):
        lineups = [tournament.lineup(game) for game in range(first, first + 3)]
        assert [[p for p in lineup if p >= 5] for lineup in lineups] == [[5], [6], [7]]
        assert len({tuple(min(p, 5) for p in lineup) for lineup in lineups}) == 1
        [deck] = {tournament.deck_seed(game) for game in range(first, first + 3)}
        decks.add(deck)
        seats[lineups[0].index(5)] += 1
    assert (len(decks), seats) == (20, dict.fromkeys(range(4), 5))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    students = folder / "students"
    strategy(students, "anna", "print('annas_' + 'output'); annas_code = 1")
    strategy(students, "twin")
    strategy(students, "ben", "assert view.round < 2, f'bens_{1 + 1}'  # bens_code")
    strategy(students, "cem", "cems_code = (")
    flags = "--games", 8, "--html", "pages", "--feedback", "feedback", "--csv", "grades.csv"
    return folder, exam(folder, *flags)


@pytest.mark.slow
def test_only_entries_are_ranked_and_equal_ones_share_a_rank(course):
    folder, standings = course
    played = {player["name"]: player["seats_played"] for player in standings["players"]}
    assert played == {"anna": 8, "twin": 8, "ben": 8}
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        anna, ben, twin = sorted(csv.DictReader(file), key=lambda row: row["name"])
    assert list(anna) == ["rank", "name", "win_share", "low", "high", "games", "faults"]
    assert anna | {"name": "twin"} == twin
    assert float(anna["win_share"]) == standings["players"][0]["win_share"]
    assert (anna["rank"], ben["games"], ben["faults"]) == ("1", "8", str(len(standings["faults"])))


@pytest.mark.slow
def test_each_gets_their_own_words_alone_and_the_public_gets_none(course):
    folder, standings = course
    words = {"anna": ["annas_output"], "ben": ["bens_code", "bens_2"], "cem": ["SyntaxError"]}
    secrets = (
        str(standings["seed"]),
        str(json.loads((folder / "out/tournament.json").read_text())["later_seed"]),
    )
    for place in ("pages", *(f"feedback/{name}" for name in ("anna", "ben", "cem", "twin"))):
        text = text_of(folder / place)
        found = [word for own in words.values() for word in own if word in text]
        assert found == words.get(place.removeprefix("feedback/"), [])
        assert not any(secret in text for secret in (*secrets, str(folder)))
    assert standings["seed"] > 2**80
    assert secrets[0] not in text_of(folder / "out/records")


@pytest.mark.slow
def test_feedback_has_every_game_losses_first_and_a_command_that_repeats_the_fault(
    course, tmp_path
):
    folder, standings = course
    page = (folder / "feedback/anna/index.html").read_text("utf-8")
    results = re.findall(r">(won|shared the win|lost|failed)</td>", page)
    assert len(results) == len(list(folder.glob("feedback/anna/games/*.json"))) == 8
    assert results == sorted(results)
    assert results.count("won") <= standings["players"][0]["wins"] <= 8 - results.count("lost")
    page = (folder / "feedback/ben/index.html").read_text("utf-8")
    command = shlex.split(re.search(r"<pre>(elf-bot --retry .*?)</pre>", page)[1])
    at_home = shutil.copytree(folder / "students/ben", tmp_path / "ben")
    shutil.copy(folder / "feedback/ben/games" / command[2], at_home)
    again = subprocess.run(command, cwd=at_home, capture_output=True, text=True)
    assert "AssertionError: bens_2" in again.stderr


@pytest.mark.slow
def test_after_any_change_all_get_deals_that_nobody_has_seen(tmp_path):
    students, seen = tmp_path / "students", set()

    def deals_are_new():
        standings = exam(tmp_path, *(() if seen else ("--games", 4)))
        decks = Counter(record.commitment for record in records(tmp_path / "out"))
        assert list(decks.values()) == [len(standings["players"])] * 4
        is_new = seen.isdisjoint(decks)
        seen.update(decks)
        return is_new

    student(students, "b"), student(students, "c")
    assert deals_are_new()
    assert not deals_are_new()
    (students / "b/.decks").write_text("what I have worked out")
    assert deals_are_new()
    student(students, "a")
    assert deals_are_new()
    (students / "c/bot.py").write_text("broken")
    assert {player["name"] for player in exam(tmp_path)["players"]} == {"a", "b"}
    assert "another tournament" in run(
        "elf-arena", "--each", "students/a", *SHORT, "--out", "out", cwd=tmp_path, status=1
    )


@pytest.mark.slow
def test_no_one_prediction_wins_against_the_default_field(tmp_path):
    """Default moves do not depend on the prediction, so one set of games tries them all."""
    arena(
        "--each",
        "elf_bots.strategies.pool.tuning:Passive",
        "--games",
        200,
        "--seed",
        1,
        "--out",
        tmp_path,
    )
    wins, rounds = Counter(), []
    for record in records(tmp_path):
        *_, game = replay(record)
        end, seat = (
            game.view(),
            next(n for n, p in enumerate(record.players) if "Passive" in p.name),
        )
        rounds.append(end.round)
        best = min(error for n, error in enumerate(end.result.errors) if n != seat)
        for own, others in product(range(7), range(4)):
            error = sum(
                abs((own if n == seat else others) - p.stones) for n, p in enumerate(end.players)
            )
            wins[own, others] += (error < best) + (error == best) / 2
    assert max(wins.values()) < 200 / 3
    assert min(sum(n <= 8 for n in rounds), sum(n >= 12 for n in rounds)) > 200 / 5


@pytest.mark.slow
def test_a_program_that_is_built_anew_counts_as_changed(tmp_path):
    """Its build could have downloaded the decks."""
    program(tmp_path / "students", "a", "exec elf-bot --strategy random")
    exam(tmp_path, "--games", 1)
    [before] = records(tmp_path / "out")
    shutil.rmtree(tmp_path / "out/entry-builds")
    exam(tmp_path)
    assert records(tmp_path / "out")[0].commitment != before.commitment


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, name) for name in ("Jürgen Müller", 'Ann "A", B', "Mark", "team 7", "01-anna")),
        *((name, f"'{name}") for name in ("=1+1", "+A1", "-x", "@a", " =a", "007", "1e5", "3-4")),
        *((name, f"'{name}") for name in ("May 5", "TRUE", "12%", "1:30 pm")),
        ("x;=1+1;", "x;'=1+1;"),
        ("a\n=1", "a\\n=1"),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet(tmp_path, name, cell):
    row = {"name": name, "win_share": 1e-5, "interval": [0, 1], "seats_played": 4, "faults": 0}
    write_csv({"players": [row]}, file := tmp_path / "grades.csv")
    assert file.read_bytes().startswith(b"\xef\xbb\xbfrank,name,")
    [_, found] = csv.reader(file.read_text("utf-8-sig").splitlines())
    assert found == ["1", cell, "0.000010", "0.000000", "1.000000", "4", "0"]


def test_each_name_gives_one_folder_of_its_own():
    names = "Jörg", "..", "a/b.py", "a:b.py", "Ann", "ann"
    assert folder_names(names) == ["Jörg", "__", "a_b.py", "a_b.py #2", "Ann", "ann #2"]


@pytest.mark.parametrize(
    "flags", [("--html=web", "--feedback=web/notes"), ("--html=.", "--out=out"), ("--feedback=.",)]
)
def test_what_is_private_is_not_written_where_it_would_be_handed_on(tmp_path, flags):
    strategy(tmp_path, "anna")
    assert "folder" in run("elf-arena", "--each", "anna", *flags, cwd=tmp_path, status=2)
    assert [path.name for path in tmp_path.rglob("*")] == ["anna", "bot.py"]
