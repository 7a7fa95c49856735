import subprocess
import sys

import psutil
import pytest

from elf import v1 as pb
from elf_process.server import ChildServer, ServerProcess
from elf_sdk import Connection, Refused

PARENT = """
import os, pathlib, sys
from elf_process.server import ChildServer, ServerProcess
folder = pathlib.Path(sys.argv[1])
server = {}
server.start()
print(server.process.pid, server.address, flush=True)
os._exit(0)
"""


def orphan(folder, server):
    command = [sys.executable, "-c", PARENT.format(server), str(folder)]
    pid, address = subprocess.check_output(command, text=True).split()
    return int(pid), address


async def test_it_gives_the_invitation_and_keeps_the_password_off_its_command_line(tmp_path):
    flags = "--bind=127.0.0.1", f"--data={tmp_path}"
    with ServerProcess(tmp_path / "log", *flags, password="sesame") as server:
        process = server.process
        assert server.invitation == f"elf-client --host 127.0.0.1:{server.port} --password PASSWORD"
        assert "sesame" not in " ".join(psutil.Process(process.pid).cmdline())
        async with Connection(server.address, password="sesame") as connection:
            assert not await connection.list_tables()
        async with Connection(server.address) as connection:
            with pytest.raises(Refused) as refused:
                await connection.list_tables()
        assert refused.value.reason == pb.REASON_WRONG_PASSWORD
    assert process.returncode == 0


async def test_a_server_outlives_its_parent(tmp_path):
    pid, address = orphan(
        tmp_path, "ServerProcess(folder / 'log', '--bind=127.0.0.1', f'--data={folder}')"
    )
    try:
        async with Connection(address, patience=5) as connection:
            assert not await connection.list_tables()
    finally:
        psutil.Process(pid).kill()


def test_a_failed_start_raises_the_servers_last_words(tmp_path):
    with pytest.raises(RuntimeError, match="'many' is not a number"):
        ChildServer(tmp_path, "--max-tables=many").start()
