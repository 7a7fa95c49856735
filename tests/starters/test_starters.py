"""The five starter bots, each with its own toolchain. `.ci/starters` lints them first."""

import asyncio
import json
import os
import re
import shutil
import subprocess
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import psutil
import pytest
import trustme

from elf import v1 as pb
from elf_process.server import ChildServer
from elf_process.web import ChildWeb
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


def self_signed(folder, name, listed="IP:127.0.0.1"):
    """As hosting.md makes it: marked as an authority, which not every library likes."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=elf "
        f"-pkeyopt ec_param_enc:named_curve -addext subjectAltName={listed} "
        f"-keyout {name}.key -out {name}.pem"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def tls_server(folder, name):
    flags = f"--tls-cert={folder / name}.pem", f"--tls-key={folder / name}.key"
    return ChildServer(folder / name, *flags, "--away-seconds", "900")


async def test_over_tls_all_five_wait_through_restarts_and_play_in_a_new_seat(start, tmp_path):
    self_signed(tmp_path, "own")
    with tls_server(tmp_path, "own") as server:
        async with Connection(server.address, tls_ca=tmp_path / "own.pem") as connection:
            first = await connection.join("me", "t", create=pb.Settings(round_limit=3))
            server.kill()
            variables = {"ELF_ADDRESS": server.address, "ELF_TLS_CA": "own.pem"}  # Relative.
            bots = {name: start(EXAMPLES / name, name, **variables) for name in DECIDE}
            for bot in bots.values():
                assert bot.stdout.readline().startswith("No connection, trying again")
            server.start()
            await wait_for_view(first, lambda view: sum(p.connected for p in view.players) == 6)
            server.kill()
            server.start()
            await wait_for_view(first, lambda view: sum(p.connected for p in view.players) == 6)
            await first.leave()  # All move up one seat, and the game begins.
            outputs = {name: await output_of(bot) for name, bot in bots.items()}
            (summary,) = await connection.list_games(1)
            record = await connection.get_game(summary.game_id)
    assert {step.made_by for step in record.moves} == {pb.MADE_BY_PLAYER}
    assert len(record.players) == 5
    for player, error in zip(record.players, record.result.errors, strict=True):
        said = rf"(No connection.*\n)*(Won|Lost) with an error of {error}\.\n"
        assert re.fullmatch(said, outputs[player.name])


def test_all_five_name_the_remedy_for_a_wrong_server_or_certificate(server, start, tmp_path):
    self_signed(tmp_path, "own")
    self_signed(tmp_path, "kitchen", "DNS:kitchen.example")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    for name, year in ("issued", 2999), ("expired", 2021):
        dates = {"not_before": datetime(2020, 1, 1), "not_after": datetime(year, 1, 1)}
        issued = authority.issue_cert("127.0.0.1", **dates)
        issued.cert_chain_pems[0].write_to_path(tmp_path / f"{name}.pem")
        issued.private_key_pem.write_to_path(tmp_path / f"{name}.key")
    with (
        tls_server(tmp_path, "own") as own,
        tls_server(tmp_path, "kitchen") as kitchen,
        tls_server(tmp_path, "issued") as issued,
        tls_server(tmp_path, "expired") as expired,
        ChildWeb(tmp_path / "web.log", server.address) as web,
    ):
        cases = [
            (own, {"ELF_TLS": "0"}, "so set ELF_TLS=1"),
            (server, {"ELF_TLS": "1"}, "so unset ELF_TLS"),
            (own, {"ELF_TLS": "1"}, "unknown or expired, so set ELF_TLS_CA"),
            (own, {"ELF_TLS_CA": "kitchen.pem"}, "unknown or expired, so set ELF_TLS_CA"),
            (expired, {"ELF_TLS_CA": "expired.pem"}, "unknown or expired, so set ELF_TLS_CA"),
            (kitchen, {"ELF_TLS_CA": "kitchen.pem"}, "another name, so use that name"),
            (own, {"ELF_TLS_CA": "missing.pem"}, "missing.pem: No certificate can be read"),
            (own, {"ELF_TLS_CA": "own.key"}, "own.key: No certificate can be read"),
            (web, {}, "no game server, so use the port of elf-server"),
            (issued, {"ELF_TLS_CA": "authority.pem"}, "There is no table"),  # It got through.
            (issued, {"ELF_TLS_CA": "issued.pem"}, "There is no table"),
        ]
        for language in DECIDE:
            bots = [
                start(EXAMPLES / language, "bot", ELF_ADDRESS=target.address, **variables)
                for target, variables, _ in cases
            ]
            for bot, (*_, words) in zip(bots, cases, strict=True):
                # On a slow machine, the first attempt may run out of time.
                said = rf"(No connection.*\n)?.*{re.escape(words)}.*\n"
                assert re.fullmatch(said, bot.stdout.read()), language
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
