"""Nothing is answered or shown before it is on the disk, and what is deleted is gone from it."""

import asyncio
import errno
import os
import random
import re
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager
from unittest.mock import Mock

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from elf_process import files
from elf_server.limits import TOKEN_SECONDS
from elf_server.storage import flusher
from elf_server.storage.changes import Left, Said
from elf_server.storage.journal import TableRow
from tests.rules.positions import predict
from tests.server.rig import Rig, eventually, refused

needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")


@asynccontextmanager
async def traced(folder, *options, flags=()):
    """A real server under strace, which writes to `trace`."""
    strace = "strace", "-f", "-y", "-s", "9999", "-o", folder / "trace", "--seccomp-bpf", *options
    own = "--bind=127.0.0.1", "--port=0", f"--data={folder / 'data'}", "--until-stdin-closes"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*strace, "elf-server", *own, *flags], text=True, **pipes) as process:
        rig = Rig(folder / "data")
        await rig.connect(int(process.stdout.readline().rpartition(":")[2]))
        try:
            yield rig, process
        finally:
            await rig.stop()


@needs_strace
@pytest.mark.slow
async def test_the_system_calls_come_in_the_order_write_flush_send(tmp_path):
    async def evening(table):
        """Each word comes back: in an answer, on a stream, or in a refusal."""
        await rig.call("CreateTable", table=f"WORD{table}t")
        await (ann := await rig.join("ann", f"WORD{table}t")).watch()
        twins = (rig.join(f"WORD{table}j", f"WORD{table}t") for _ in range(2))
        await asyncio.gather(*twins, return_exceptions=True)
        await ann.call("Say", text=f"WORD{table}s")
        await eventually(lambda: ann.watcher.told("said"))

    async with traced(tmp_path, "-e", "trace=pwrite64,fdatasync,sendmsg") as (rig, _):
        await asyncio.gather(*map(evening, range(10, 30)))
    written, flushed, sent = set(), set(), set()
    for line in (tmp_path / "trace").read_text().splitlines():
        words = set(re.findall(r"WORD\d\d[tjs]", line))
        if re.search(r"pwrite64\(\d+<.*-wal>", line):
            written |= words
        elif re.search(r"fdatasync\(\d+<.*-wal>\) += 0|fdatasync resumed>\) += 0", line):
            flushed = set(written)
        elif "sendmsg(" in line:
            assert words <= flushed
            sent |= words
    assert len(sent) == 60


@needs_strace
@pytest.mark.slow
async def test_a_failed_flush_confirms_nothing_and_ends_the_server(tmp_path):
    confirmed, fault = [], "inject=fdatasync:error=EIO:when=40+"
    async with traced(tmp_path, "-e", "trace=fdatasync", "-e", fault) as (rig, process):
        with pytest.raises(grpc.aio.AioRpcError):
            for number in range(100):
                confirmed.append((await rig.call("CreateTable", table=f"t{number}")).table)
        assert process.wait(10) == 1
        assert "the disk reports an I/O error" in process.stderr.read().splitlines()[-1]
    assert (tmp_path / "trace").read_text().count("INJECTED") == 1
    await rig.start()
    assert list(await rig.listed()) == [*confirmed, f"t{number}"]  # Written, and never confirmed.
    await rig.stop()


@needs_strace
@pytest.mark.slow
@pytest.mark.parametrize(("flags", "flushes"), [((), True), (["--seed=1"], False)])
async def test_only_a_server_that_is_thrown_away_does_not_flush(tmp_path, flags, flushes):
    async with traced(tmp_path, "-e", "trace=fdatasync", flags=flags) as (rig, _):
        for number in range(40):
            await rig.call("CreateTable", table=f"t{number}")
    assert ((tmp_path / "trace").read_text().count("-wal>") >= 40) == flushes


async def test_a_move_is_neither_answered_nor_shown_until_the_flush(rig, monkeypatch):
    ann, ben, _ = await rig.game()
    disk, health = rig.registry._journal._flusher, health_pb2_grpc.HealthStub(rig.channel)
    await disk.flushed()
    monkeypatch.setattr(flusher, "GATHER_SECONDS", 1000)
    disk._is_busy = True
    act = ann.call("Act", prompt_id=1, move=predict(1, 1, 1))
    await eventually(lambda: rig.metrics.moves)
    other = ann.call("Act", prompt_id=1, move=predict(2, 2, 2))
    await eventually(lambda: rig.metrics.refusals)
    for _ in range(5):  # Anything that was sent has arrived by then.
        await health.Check(health_pb2.HealthCheckRequest())
    assert not (act.done() or other.done() or ben.watcher.view.players[0].has_predicted)
    disk.flush()
    await act
    await refused(other, "FAILED_PRECONDITION", "ALREADY_DECIDED")
    await ben.until(lambda view: view.players[0].has_predicted)


def test_on_macos_a_flush_goes_past_the_disk_s_cache(monkeypatch):
    monkeypatch.setitem(sys.modules, "fcntl", fcntl := Mock(F_FULLFSYNC=51))
    monkeypatch.setattr(files, "sys", Mock(platform="darwin"))
    monkeypatch.setattr(os, "fsync", fsync := Mock())
    files.flush_file(7)
    fcntl.fcntl.assert_called_once_with(7, 51)
    fcntl.fcntl.side_effect = OSError(errno.EIO, "")
    with pytest.raises(OSError):
        files.flush_file(7)
    fsync.assert_not_called()


def stored(rig):
    """By another process: to close a database's file would drop this one's locks on it."""
    read = "import sys; [sys.stdout.buffer.write(open(f, 'rb').read()) for f in sys.argv[1:]]"
    parts = [*rig.data.glob("*.sqlite3"), *rig.data.glob("*-wal")]
    return subprocess.check_output([sys.executable, "-c", read, *parts])


async def test_a_whisper_is_gone_from_the_files_when_its_day_is_over(rig):
    ann, *_ = players = await rig.game(round_limit=1)
    await ann.call("Say", text="meet me at dawn", to=["ben"])
    await asyncio.gather(*(player.play_on() for player in players))
    assert b"meet me at dawn" in stored(rig)
    rig.clock.advance(TOKEN_SECONDS + 1)
    assert b"meet me at dawn" not in stored(rig)


async def test_no_copy_of_a_deleted_line_stays_between_the_rows_of_other_tables(rig):
    journal, chance = rig.registry._journal, random.Random(1)
    counts = {journal.add_table(TableRow(0, str(n), str(n), b"", False)).id: 0 for n in range(60)}
    for _ in range(20_000):
        table = chance.choice(list(counts))
        line = Said(1, ("gone" if table % 2 else "kept") * chance.randrange(1, 45), [], "")
        journal.append([(table, counts[table], line if chance.random() < 0.4 else Left(1, False))])
        counts[table] += 1
    for table in list(counts)[::2]:
        journal.delete_part(table)
    journal.scrub(0)
    assert b"kept" in (data := stored(rig)) and b"gone" not in data
