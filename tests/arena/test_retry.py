"""From a fault in the arena back to its move, with `elf-bot --retry`."""

import json
import shlex
import subprocess
import sys
from hashlib import sha256

import pytest

from elf_bots.catalog import load_strategy
from elf_bots.retry import Retry
from elf_bots.seeds import seed_in_record
from elf_rules import parse_record
from tests.arena.results import arena, records
from tests.arena.students import program, student
from tests.bots.commands import ROOT, run

SAMPLE = ROOT / "tests/rules/format-1.json"


@pytest.mark.slow
def test_a_fault_comes_with_its_traceback_its_output_and_a_command_that_repeats_it(tmp_path):
    line = "print('.' * 40000, 'dice'); assert view.round < 2, self.random.random()"
    student(tmp_path, "Jo Müller", line=line)
    flags = "--games", 1, "--settings", '{"round_limit": 3}', "--out", "my run"
    report = run("elf-arena", "Jo Müller", "random", "random", *flags, cwd=tmp_path)
    [error] = [line.strip() for line in report.splitlines() if line.startswith("    Assertion")]
    command = report.partition("To see it again: ")[2].splitlines()[0]
    again = subprocess.run(shlex.split(command), cwd=tmp_path, capture_output=True, text=True)
    assert (again.returncode, again.stdout.count("dice")) == (1, 1)
    assert error in again.stderr.splitlines()
    [output] = (path.read_text("utf-8") for path in tmp_path.glob("my run/output/*"))
    assert len(output) < 34000
    assert all(part in output for part in ("Only the last 32 KiB", "dice", error, command))


@pytest.mark.slow
def test_every_move_of_an_arenas_game_is_made_again_with_its_chance_and_its_offers(
    tmp_path, capsys
):
    arena("random", "steady", "easy", "steady", "--seed", 2, "--games", 2, "--out", tmp_path)
    assert any(record.offers for record in records(tmp_path))
    for record in records(tmp_path):
        for number, made in enumerate(record.moves, 1):
            kind = load_strategy(record.players[made.seat].name.partition("-")[0])
            assert Retry(record, number, None, as_json=True).run(kind, None, to_end=False) == 0
            output, errors = capsys.readouterr()
            assert (json.loads(output)["same"], errors) == (True, "")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_a_program_is_put_back_at_a_move_with_its_chance_and_its_offers(tmp_path):
    for name in ("random", "steady"):
        program(tmp_path, f"own-{name}", f"exec elf-bot --strategy {name}")
    players = "own-random", "own-steady", "steady", "steady"
    arena(*players, "--seed", 2, "--games", 1, "--out", "out", cwd=tmp_path)
    [record] = records(tmp_path / "out")
    for seat, player in enumerate(record.players):
        if (name := player.name.rpartition("-")[0]).startswith("own"):
            assert name == "own-random" or any(offer.seat == seat for offer in record.offers)
            move = max(n for n, made in enumerate(record.moves, 1) if made.seat == seat)
            flags = "--move", str(move), "--strategy", name, "--json", "--to-end"
            command = "elf-bot", "--retry", "out/records/game-000001.json", *flags
            again = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert (again.returncode, json.loads(again.stdout)["same"]) == (0, True)
            assert "played otherwise" not in again.stderr


def test_a_record_that_holds_its_tournaments_seed_still_gives_the_chance():
    record = parse_record((ROOT / "tests/arena/format_1/records/game-000002.json").read_bytes())
    assert seed_in_record(record, 2) == int.from_bytes(sha256(b"bot:0:2:1").digest()[:4]) >> 1


def test_a_breakpoint_stops_at_that_move_alone_with_the_events_up_to_it(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from elf_bots import Strategy\n"
        "class Mine(Strategy):\n"
        "    moves = 0\n"
        "    def observe(self, event): self.moves += bool(event.made_by)\n"
        "    def decide(self, view):\n"
        "        breakpoint()\n"
        "        return view.prompt.default_move\n"
    )
    command = ["elf-bot", "--retry", SAMPLE, "--move", "20", "--strategy", "mine.py"]
    typed = "p view.prompt.id, self.moves\nc\n"
    done = subprocess.run(command, cwd=tmp_path, input=typed, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("(Pdb)")) == (0, 2)
    assert all(part in done.stdout for part in ("Move 20 of", "(20, 19)", "Its decision:"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "status", "sentence"),
    [
        (("--retry", SAMPLE), 2, "give both --retry FILE and --move N"),
        (("--retry", SAMPLE, "--move", 9999), 2, "has the moves 1 to"),
        (("--retry", "nowhere.json", "--move", 1), 1, "Cannot use nowhere.json"),
        (("--retry", "README.md", "--move", 1), 1, "README.md: "),
    ],
)
def test_what_cannot_be_retried_gets_a_sentence(flags, status, sentence):
    assert sentence in run("elf-bot", *flags, status=status)
