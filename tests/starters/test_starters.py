"""The five starter bots, each with its own toolchain. `.ci/starters` lints them first."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from elf import v1 as pb
from elf_process.server import ChildServer
from elf_rules import verify_record
from elf_sdk import Connection
from tests.bots.lost_time import RestoredMidMove, play_beside_a_bot_and_go_back, wait_for_view

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "bots" / "examples"
DECIDE = {
    "python": "decide.py",
    "go": "decide.go",
    "typescript": "src/decide.ts",
    "rust": "src/decide.rs",
    "java": "src/main/java/bot/Decide.java",
}
each_language = pytest.mark.parametrize("language", DECIDE)


@pytest.fixture(scope="module", autouse=True)
def built():
    for language in DECIDE:
        subprocess.run([EXAMPLES / language / "run", "--build"], check=True)


@pytest.fixture
def server(tmp_path):
    with ChildServer(tmp_path / "server", "--seed", "1", "--away-seconds", "900") as child:
        yield child


@pytest.fixture
def start(server, tmp_path):
    """Starts a starter from another folder. It joins the table "t"."""
    with ExitStack() as stack:

        def start(folder, name, **more):
            variables = {"ELF_ADDRESS": server.address, "ELF_TABLE": "t", "ELF_NAME": name}
            bot = subprocess.Popen(
                [folder / "run"],
                cwd=tmp_path,
                env=os.environ | variables | more,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            stack.enter_context(bot)
            stack.callback(bot.kill)
            return bot

        yield start


async def output_of(bot):
    """Fails at once if the bot does, since the others would wait for it."""
    output = await asyncio.to_thread(bot.stdout.read)
    assert bot.wait() == 0, output
    return output


async def play(server, start, folders, **more):
    """One game of these starters. Gives its record, and what each printed."""
    async with Connection(server.address) as connection:
        await connection.create_table("t", pb.Settings(seats=len(folders), round_limit=30))
        bots = [start(folder, f"bot {i}", **more) for i, folder in enumerate(folders)]
        outputs = await asyncio.gather(*map(output_of, bots))
        (summary,) = await connection.list_games(1)
        return await connection.get_game(summary.game_id), outputs


async def test_all_five_play_one_game_at_one_table(server, start):
    record, outputs = await play(server, start, [EXAMPLES / language for language in DECIDE])
    verify_record(record)
    assert {step.made_by for step in record.moves} == {pb.MADE_BY_PLAYER}
    for seat, player in enumerate(record.players):
        outcome = "Won" if seat in record.result.winners else "Lost"
        # Nothing else, so no illegal move and no second build.
        said = f"{outcome} with an error of {record.result.errors[seat]}.\n"
        assert outputs[int(player.name[-1])] == said


async def test_all_five_have_the_same_strategy(server, start):
    games = []
    for language in DECIDE:
        record, _ = await play(server, start, [EXAMPLES / language] * 3)
        games.append((list(record.moves[3:]), record.result))
    assert games == games[:1] * 5
    assert any(step.move.play.side == pb.SIDE_AGAINST for step in record.moves)


def test_all_five_play_as_confined_entries_and_do_equally_well():
    entries = [EXAMPLES / language for language in DECIDE]
    command = "elf-arena", "random", "--seats=3", "--each", *entries, "--games=2", "--json"
    standings = json.loads(subprocess.check_output(command))
    assert standings.keys().isdisjoint({"left_out", "unconfined"}), standings
    assert (len(standings["players"]), standings["faults"]) == (5, [])
    assert len({player["mean_error"] for player in standings["players"]}) == 1


@each_language
def test_it_passes_elf_check(language):
    report = subprocess.check_output(["elf-check", "--", EXAMPLES / language / "run"], text=True)
    assert report.endswith(" 0 failed\n"), report  # And no warning.


@each_language
def test_a_refusal_ends_it_with_the_servers_sentence(language, start):
    bot = start(EXAMPLES / language, "bot")
    assert re.fullmatch(r"127\.0\.0\.1:\d+: .*table.*\n", bot.stdout.read())
    assert bot.wait() == 1


@each_language
async def test_a_signal_reaches_the_bot_itself(language, server, start):
    async with Connection(server.address) as connection:
        seat = await connection.join("me", "t", create=pb.Settings())
        bot = start(EXAMPLES / language, "bot")
        await wait_for_view(seat, lambda view: len(view.players) == 2)
        assert psutil.Process(bot.pid).children() == []
        bot.terminate()
        assert bot.wait(30) != 0


@each_language
@pytest.mark.parametrize("lines_since", [0, 15], ids=["server is behind", "server is ahead"])
async def test_it_starts_afresh_when_the_server_goes_back_in_time(
    language, lines_since, server, start
):
    async with Connection(server.address) as connection:
        await connection.create_table("t", pb.Settings(round_limit=2))
        bot = start(EXAMPLES / language, "bot")
        await play_beside_a_bot_and_go_back(server, connection, bot, lines_since)
    assert (await output_of(bot)).count("The server has gone back in time.") == 1


@each_language
@pytest.mark.parametrize("reason", [pb.REASON_ILLEGAL_MOVE, pb.REASON_NO_SUCH_PROMPT])
async def test_it_survives_that_its_move_from_the_lost_time_is_refused(language, reason):
    """It was to play a card. After the restore, the prompt with the same id is to deal."""
    async with RestoredMidMove(reason).listening() as (address, mock):
        variables = os.environ | {"ELF_ADDRESS": address}
        bot = await asyncio.create_subprocess_exec(EXAMPLES / language / "run", env=variables)
        assert await bot.wait() == 0
    assert mock.accepted.WhichOneof("kind") == "deal"


def test_a_build_that_fails_holds_up_no_other_copy(start, tmp_path):
    copy = shutil.copytree(EXAMPLES / "go", tmp_path / "go", ignore=shutil.ignore_patterns(".run"))
    (copy / "decide.go").write_text("package main\nmistake")
    bots = [start(copy, name, ELF_PROTO=str(ROOT / "proto")) for name in "ab"]
    assert all("decide.go:2" in bot.stdout.read() for bot in bots)
    assert all(bot.wait() for bot in bots)


@each_language
def test_of_many_copies_that_find_a_dead_builds_lock_one_builds(language, tmp_path):
    script = (EXAMPLES / language / "run").read_text()
    build = "build() {\n    echo built >>builds\n    sleep 0.6\n}"
    (tmp_path / "run").write_text(re.sub(r"(?ms)^build\(\) \{.*?^\}", build, script))
    (tmp_path / ".run").mkdir()
    with subprocess.Popen(["true"]) as gone:
        (tmp_path / ".run" / "lock").write_text(f"{gone.pid}\n")
    # Each rm takes longer than the one before, so that a late one would hit the next lock.
    slow = 'echo >>calls; sleep "0.$(grep -c "" calls)"'
    (tmp_path / "rm").write_text(f'#!/bin/sh\n{slow}; exec {shutil.which("rm")} "$@"\n')
    (tmp_path / "rm").chmod(0o755)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"ELF_PROTO": str(ROOT / "proto"), "PATH": path}
    copies = [subprocess.Popen(["sh", tmp_path / "run", "--build"], env=env) for _ in range(4)]
    assert [copy.wait() for copy in copies] == [0] * 4
    assert (tmp_path / "builds").read_text() == "built\n"


@each_language
async def test_a_copy_elsewhere_builds_once_and_again_after_a_change(
    language, server, start, tmp_path
):
    copy = tmp_path / "my bot"
    ignored = (EXAMPLES / language / ".gitignore").read_text().replace("/", "").split()
    if language == "rust":
        ignored.remove("target")  # Compiling its libraries once more would take minutes.
    shutil.copytree(EXAMPLES / language, copy, ignore=shutil.ignore_patterns(*ignored))
    assert "Set ELF_PROTO" in start(copy, "bot").stdout.read()

    schema = shutil.copytree(ROOT / "proto", tmp_path / "the schema")
    (copy / ".run").mkdir()
    with subprocess.Popen(["true"]) as gone:
        (copy / ".run" / "lock").write_text(f"{gone.pid}\n")  # Left by a build that was killed.
    _, outputs = await play(server, start, [copy] * 3, ELF_PROTO=str(schema))
    assert sum(len(output.splitlines()) > 1 for output in outputs) == 1

    decide = copy / DECIDE[language]
    decide.write_text(re.sub(r"\) /+ 2", ") * 30", decide.read_text()))  # Too many stones.
    _, outputs = await play(server, start, [copy] * 3, ELF_PROTO=str(schema))
    assert all("Illegal move, playing the default: Each predicted" in out for out in outputs)
