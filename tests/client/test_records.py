import json
import subprocess
import sys

import pytest

from drivers.screens import DOWN, END, LEFT, RIGHT, client
from elf import v1 as pb
from elf_client.cli import main
from elf_client.pages.finished_game import show_finished_game
from elf_client.storage.folder import data_folder
from elf_client.storage.records import save_record
from elf_rules import dump_record
from elf_words.timeline import Timeline
from tests.client.games import finished_record, longest_record, random_game


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the command on a file with these contents. Gives the exit status and all the output."""

    def run(flag, data, *more):
        path = tmp_path / "game.json"
        if data is not None:
            path.write_bytes(
                dump_record(data).encode() if isinstance(data, pb.GameRecord) else data
            )
        monkeypatch.setattr(sys, "argv", ["elf-client", flag, str(path), *more])
        try:
            status = main() or 0
        except SystemExit as exit:
            status = exit.code
        text = "".join(capsys.readouterr())
        return (1, text + status + "\n") if isinstance(status, str) else (status, text)

    return run


@pytest.fixture
def record():
    return finished_record(round_limit=4)


def test_a_true_record_verifies_however_it_was_saved(run, record):
    status, line = run("--verify", record)
    assert (status, line.count("\n")) == (0, 1)
    assert f"all {len(record.moves)} moves" in line
    assert run("--verify", dump_record(record).replace("\n", "\r\n").encode("utf-16")) == (0, line)


@pytest.mark.parametrize("flag", ["--verify", "--replay", "--review"])
@pytest.mark.parametrize(
    ("data", "english", "german"),
    [
        (None, "no such file", "gibt es nicht"),
        (b"", "empty", "leer"),
        (b'{"format_version": 1, "moves": [', "cut off", "bricht"),
        (b"\x89PNG\r\n", "not a game record", "kein Spielprotokoll"),
        (b'{"format_version": 2}', "format 2, from a newer", "Format 2"),
    ],
)
def test_a_wrong_file_gets_one_sentence_with_the_cause(run, flag, data, english, german):
    for language, cause in [("en", english), ("de", german)]:
        status, line = run(flag, data, "--lang", language)
        assert (status, line.count("\n")) == (1, 1)
        assert cause in line


def test_a_huge_file_is_refused_without_being_read(run, tmp_path):
    with (tmp_path / "game.json").open("wb") as file:
        file.truncate(2**36)
    assert "larger than the record of the longest game" in run("--verify", None)[1]


def test_an_illegal_move_is_named(run, record):
    record.moves[3].move.deal.seats.pop()
    name = record.players[record.moves[3].seat].name
    assert f"Move 4, by {name}, is illegal. Name 11 receivers" in run("--verify", record)[1]
    assert run("--verify", record, "--lang=de")[1].endswith(f"4 von {name} ist gegen die Regeln.\n")


def test_without_a_terminal_a_replay_is_text_and_names_stay_text(run, record):
    for player in record.players:
        player.name = "{0}\x1b[2J\nOK"
    for move in record.moves:
        move.ClearField("made_by")  # Another program may leave it out.
    status, text = run("--replay", record)
    assert status == 0
    assert text.count(" fights for a stone") == 4
    assert f"an error of {min(record.result.errors)}." in text
    assert "\x1b" not in text
    assert "{0}�[2J�OK has predicted." in text
    assert run("--verify", record)[1].count("\n") == 1


def test_a_review_as_json_has_the_seat_and_a_chance_for_each_move(run, record):
    status, text = run("--review", record, "--json")
    moves = json.loads(text)["moves"]
    assert (status, [move["seat"] for move in moves]) == (0, [made.seat for made in record.moves])
    assert all(0 <= move["win_chance"] <= 1 for move in moves)
    assert run("--replay", record, "--json")[0] == 2


def test_without_a_terminal_a_review_is_text_for_all_players_or_the_named_one(run, record):
    assert run("--review", record)[1].count("Review for ") == 3
    status, text = run("--review", record, "--name= ANN", "--lang=de")
    assert (status, text.count("Analyse für ")) == (0, 1)
    assert text.startswith("Analyse für ann: Rang ")
    status, text = run("--review", record, "--name=zed")
    assert (status, text[:52]) == (1, "zed did not play in this game. The players were ann,")


def test_each_position_of_a_replay_is_that_of_the_game():
    timeline = Timeline(finished_record(5, round_limit=4))
    for position, game in enumerate(random_game(5, round_limit=4)):
        view, hands = timeline.still(position)
        assert view == game.view()
        assert hands == [list(game.view(seat).hand) for seat in range(5)]


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_the_longest_game_is_saved_verified_and_replayed(tmp_path):
    record = longest_record()
    assert len(record.moves) > 890_000
    path = save_record(record).removeprefix("Saved as ")

    def run(flag):
        command = "prlimit", f"--data={2**31}", "elf-client", flag, path
        done = subprocess.run(command, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    assert b"all %d moves" % len(record.moves) in run("--verify")
    assert run("--replay").count(b" fights for ") == 1000


def test_the_chart_ends_with_the_errors_of_the_result(record):
    errors = Timeline(record).errors
    assert len(errors) == 1 + 4
    assert errors[-1] == list(record.result.errors)


async def test_a_replay_steps_forward_and_back(record):
    last = len(record.moves)
    async with client(flow=lambda terminal: show_finished_game(terminal, record)) as ann:
        await ann.answer("move 0 of", DOWN + RIGHT)
        await ann.see("round 1, move 4 of")
        dealt = ann.text
        ann.press(END)
        await ann.answer(f"move {last} of(.|\n)*an error of", LEFT * (last - 4))
        await ann.until(lambda: ann.text == dealt)


def test_a_game_id_cannot_lead_out_of_the_folder(record):
    record.game_id = "../../../x"
    sentence = save_record(record)
    [path] = data_folder().parent.parent.rglob("*.json")
    assert (path.parent, sentence) == (data_folder() / "games", f"Saved as {path}")
