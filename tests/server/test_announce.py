"""mDNS, between two machines that reach nothing else."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.lan import ip

pytestmark = pytest.mark.slow

LOOK = """
import asyncio
from elf_client.servers.discovery import servers_on_lan

async def main():
    async for servers in servers_on_lan():
        print(*(server.address for server in servers), flush=True)

asyncio.run(main())
"""


@contextmanager
def started(machine, *command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(machine.command(*command), **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def readdress(machine, *addresses):
    ip("-n", machine.namespace, "address", "flush", "dev", "eth0")
    for address in addresses:
        ip("-n", machine.namespace, "address", "add", f"{address}/24", "dev", "eth0")


@pytest.mark.timeout(60)
def test_friends_see_the_address_that_the_host_has_now(lan):
    here, there = lan
    readdress(here)
    with (
        started(here, "elf-server") as server,
        started(there, sys.executable, "-c", LOOK) as friend,
    ):
        server.stdout.readline()
        for address in ("192.168.77.1", "192.168.77.9"):
            readdress(here, address)
            assert f"{address}:50051\n" in friend.stdout  # It waits for that line.
        readdress(here)  # So that the goodbye cannot be sent.
        server.terminate()
        log = server.communicate()[1]
    assert server.returncode == 0
    assert "is now 192.168.77.9" in log and "Error" not in log and "cannot" not in log
