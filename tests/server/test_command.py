"""elf-server as a real process."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import sys
import urllib.request
from contextlib import contextmanager, suppress
from unittest import mock

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from elf import v1 as pb
from elf_server.host import log
from tests.rules.positions import predict
from tests.server.rig import Rig, play_out, predict_all, refused


def command(data, *flags):
    return ["elf-server", "--bind", "127.0.0.1", "--port", "0", "--data", str(data), *flags]


def run(data, *flags):
    return subprocess.run(command(data, *flags), capture_output=True, text=True, timeout=60)


@contextmanager
def running(data, *flags, prefix=(), **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*prefix, *command(data, *flags)], **pipes, **options) as process:
        try:
            first_line = re.fullmatch(r"listening on 127.0.0.1:(\d+)\n", process.stdout.readline())
            process.port = int(first_line[1])
            yield process
        finally:
            process.kill()


@pytest.fixture
async def client():
    rig = Rig(data=None)
    yield rig
    await rig.stop()


async def test_all_that_was_acknowledged_survives_kill_9(server, client):
    await client.connect(server.port)
    finished, *_ = await client.finished_game(table="over")
    players = ann, *_ = await client.game()
    await predict_all(players)
    await ann.call("Say", text="psst", to=["ben"])
    await ann.answer()
    before = await ann.look()
    server.kill()
    server.start()
    await client.connect(server.port)
    await asyncio.gather(*(player.watch() for player in players))
    assert (await ann.look()).responses == before.responses
    assert (await finished.look()).view.result == finished.watcher.view.result
    assert (await play_out(players)).HasField("result")


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_play_goes_on_after_the_disk_was_full(server, client):
    resource = pytest.importorskip("resource")
    await client.connect(server.port)
    players = ann, *_ = await client.game()
    limit = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, limit[1]))
    refusal = await refused(
        ann.call("Act", prompt_id=1, move=predict(1, 1, 1)), "UNAVAILABLE", "CANNOT_STORE"
    )
    assert "a limit on the size of files" in refusal.message
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limit)
    assert (await play_out(players)).result.predictions[0].stones == [3, 3, 3]


@pytest.mark.parametrize("number", ["SIGTERM", "SIGINT", "SIGHUP"])
@pytest.mark.slow
async def test_a_signal_ends_the_streams_as_a_restart_and_exits_0(tmp_path, client, number):
    with running(tmp_path) as process:
        await client.connect(process.port)
        ann, *_ = await client.game()
        process.send_signal(getattr(signal, number))
        await refused(ann.watcher.ended, "UNAVAILABLE", "SERVER_STOPPING")
        assert await asyncio.to_thread(process.wait, 30) == 0
        logged = process.stderr.read()
    assert "'ann' joined" in logged
    assert "disconnected" not in logged and "Traceback" not in logged


async def test_it_offers_health_reflection_and_metrics_and_says_how_to_join(tmp_path, client):
    options = {"env": os.environ | {"ELF_PASSWORD": "sesame"}}
    with running(tmp_path, "--metrics-port", "0", "--seed", "1", **options) as process:
        invitation, metrics = process.stdout.readline(), process.stdout.readline().split()[-1]
        assert invitation.endswith(f" --host 127.0.0.1:{process.port} --password PASSWORD\n")
        await client.connect(process.port)
        check = health_pb2_grpc.HealthStub(client.channel).Check
        for service in ("", "elf.v1.GameService"):
            health = await check(health_pb2.HealthCheckRequest(service=service))
            assert health.status == health.SERVING
        ask = reflection_pb2_grpc.ServerReflectionStub(client.channel).ServerReflectionInfo
        answer = await ask(iter([reflection_pb2.ServerReflectionRequest(list_services="")])).read()
        assert "elf.v1.GameService" in str(answer)

        await refused(client.call("ListTables"), "UNAUTHENTICATED", "WRONG_PASSWORD")
        ann, *_ = [await client.join(name, "", ready=True, password="sesame") for name in "abc"]
        await ann.watch()
        await ann.answer()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert {
            "elf_tables 1.0",
            "elf_streams 1.0",
            "elf_moves_total 1.0",
            'elf_refusals_total{reason="WRONG_PASSWORD"} 1.0',
            "elf_move_latency_seconds_count 1.0",
        } <= set(direct.open(metrics).read().decode().splitlines())
        process.terminate()
        assert "warning: whoever knows the --seed" in process.stderr.read()


@pytest.mark.slow
async def test_a_log_that_nobody_reads_stops_no_game(tmp_path, client):
    with running(tmp_path) as process:
        await client.connect(process.port)
        for number in range(600):  # Far more than a pipe holds.
            await client.call("CreateTable", table="🂡" * 28 + str(number))
        ann, *_ = await client.finished_game()
        assert ann.watcher.view.phase == pb.PHASE_FINISHED


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("streams", ["<&- >&- 2>&-", ">/dev/full 2>&1", "2>&1"])
async def test_it_serves_and_stops_with_closed_full_or_blocked_output(tmp_path, client, streams):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    unread, blocked = socket.socketpair()
    with suppress(BlockingIOError):
        while True:
            blocked.send(bytes(1024), socket.MSG_DONTWAIT)
    shell = ["sh", "-c", f'exec "$@" {streams}', "sh", *command(tmp_path, f"--port={port}")]
    with unread, blocked, subprocess.Popen(shell, stdout=blocked) as process:
        try:
            await client.connect(port)
            await client.stub.CreateTable(
                pb.CreateTableRequest(table="t"), wait_for_ready=True, timeout=30
            )
            process.terminate()
            assert await asyncio.to_thread(process.wait, 30) == 0
        finally:
            process.kill()


def test_the_log_goes_through_open_which_knows_a_windows_console(monkeypatch, tmp_path):
    """`os.write` would hand UTF-8 to the console's code page."""
    console = mock.mock_open()
    monkeypatch.setattr(log, "open", console, raising=False)
    with (tmp_path / "stream").open("w", encoding="utf-8") as stream:
        log.say("Jürgen", stream)
    console().write.assert_called_once_with(b"J\xc3\xbcrgen\n")


def test_the_wait_for_the_end_of_input_leaves_standard_input_free():
    """On Windows, importing grpc hangs while a thread reads from it."""
    code = """if True:
        import os, threading
        from elf_process.stopping import on_stop
        ended = threading.Event()
        on_stop(lambda status: ended.set(), watch_stdin=True)
        print(os.read(0, 1), ended.is_set(), flush=True)
        ended.wait()
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        assert process.stdout.readline() == "b'' False\n"
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_the_open_file_limit_is_raised_and_a_low_one_is_named(tmp_path):
    with running(tmp_path, prefix=["prlimit", "--nofile=256:1064"]) as process:
        assert "limit of 1064 is enough for about 250" in process.stderr.readline()


def test_a_warning_comes_neither_before_the_invitation_nor_into_it(tmp_path):
    ours, theirs = socket.socketpair(type=socket.SOCK_DGRAM)  # Each write stays apart.
    output = {"stdout": theirs, "stderr": theirs, "env": os.environ | {"PYTHONUNBUFFERED": "1"}}
    too_many = command(tmp_path, "--max-tables", str(10**9))
    with ours, theirs, subprocess.Popen(too_many, **output) as process:
        try:
            first_write = ours.recv(4096).decode()
        finally:
            process.kill()
    invitation = r"listening on (\S+)\n.* elf-client --host \1\n.* elf-web --host \1\n"
    assert re.fullmatch(invitation, first_write)


@pytest.mark.slow
def test_what_stops_it_from_starting_gets_one_sentence_and_exit_1(server, tmp_path):
    (tmp_path / "file").write_text("not a certificate")
    for data, flags, words in [
        (tmp_path / "new", ["--port", str(server.port)], "already in use"),
        (tmp_path / "new", ["--bind", "192.0.2.1"], "Give --bind an address of this machine"),
        (server.data, [], "Another server is using"),
        (tmp_path / "file", [], "Cannot store games"),
        (tmp_path / "new", ["--metrics-port", str(server.port)], "Cannot serve metrics"),
        (tmp_path / "new", ["--tls-cert", "missing", "--tls-key", "missing"], "Cannot read"),
        (tmp_path / "new", [f"--tls-{x}={tmp_path / 'file'}" for x in ("cert", "key")], "PEM"),
    ]:
        done = run(data, *flags)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert words in done.stderr


@pytest.mark.parametrize(
    "flag", ["--port=70000", "--away-seconds=nan", "--max-tables=0", "--bind=x y", "--tls-key=k"]
)
def test_wrong_usage_exits_2(tmp_path, flag):
    done = run(tmp_path, flag)
    assert done.returncode == 2
    assert flag.partition("=")[0] in done.stderr.splitlines()[-1]
