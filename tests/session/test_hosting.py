"""A server that is already there is used only if it lets in nobody whom the host would keep out."""

import asyncio
from ipaddress import ip_address

import pytest

from elf_process.server import ChildServer
from elf_process.web import ChildWeb, WebProcess
from elf_sdk import Connection
from elf_session import hosting
from elf_session.errors import Failure
from elf_session.hosting import HostedServer

pytestmark = pytest.mark.slow
LOOPBACK = ip_address("127.0.0.1")


def hosted(folder, port=0, password="", bind=LOOPBACK):
    return HostedServer(folder / "note.json", port, password, f"--data={folder}/own", bind=bind)


async def test_an_earlier_server_must_have_the_password_and_the_address(tmp_path):
    await (first := hosted(tmp_path)).start()
    first.let_go()
    try:
        with pytest.raises(Failure, match=f"with no password. Stop it first: .* {first.pid}"):
            await hosted(tmp_path, password="sesame").start()
        with pytest.raises(Failure, match="on other addresses"):
            await hosted(tmp_path, bind=ip_address("127.0.0.2")).start()
        await (again := hosted(tmp_path)).start()
        assert again.pid == first.pid
    finally:
        first.stop()


async def test_so_must_one_that_somebody_else_runs(server, tmp_path):
    with pytest.raises(Failure, match="has no password"):
        await hosted(tmp_path, server.port, "sesame").start()
    with pytest.raises(RuntimeError, match="has no password"):
        ChildWeb(tmp_path / "log", server.address, password="sesame").start()


async def test_it_waits_for_a_server_that_is_not_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(hosting, "CHECK_SECONDS", 0)
    with ChildServer(tmp_path / "theirs") as theirs:
        async with Connection(theirs.address) as connection:
            await connection.create_table("kitchen")
            guest = hosted(tmp_path, theirs.port)
            assert await guest.start() == ""
            keeping = asyncio.create_task(guest.keep_running())
            await asyncio.to_thread(theirs.stop)
            await theirs.start_in_thread()
            assert [table.name for table in await connection.list_tables()] == ["kitchen"]
            assert not keeping.done() and not (tmp_path / "own").exists()
            keeping.cancel()


def test_elf_web_keeps_games_and_guests_in_its_data_folder(tmp_path):
    with WebProcess(tmp_path / "log", "--bind=127.0.0.1", "--port=0", f"--data={tmp_path}/d"):
        found = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.sqlite3")}
    assert found == {"d/elf-steine.sqlite3", "d/web/guests.sqlite3"}
