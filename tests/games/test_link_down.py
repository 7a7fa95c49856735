"""A game across two network namespaces, whose link goes down for 30 seconds."""

import subprocess
import time
from contextlib import ExitStack

import pytest

from elf import v1 as pb
from elf_rules import parse_record, verify_record

STRATEGY = """
import pathlib, time
from elf_bots import Strategy

class Waits(Strategy):
    def decide(self, view):
        if view.round == 2:
            pathlib.Path("thinking").touch()
            while not pathlib.Path("link-is-down").exists():
                time.sleep(0.01)
        return view.prompt.default_move
"""


def wait_until(condition):
    while not condition():
        time.sleep(0.05)


@pytest.mark.slow
@pytest.mark.timeout(240)
def test_a_game_goes_on_after_its_link_was_down_for_30_seconds(tmp_path, lan):
    host, guest = lan
    (tmp_path / "waits.py").write_text(STRATEGY)
    log = tmp_path / "server.log"
    with ExitStack() as stack:

        def start(machine, *command, **options):
            process = subprocess.Popen(machine.command(*command), cwd=tmp_path, **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        errors = stack.enter_context(log.open("w"))
        server = start(host, "elf-server", "--data", "data", stdout=subprocess.PIPE, stderr=errors)
        assert server.stdout.readline() == b"listening on 0.0.0.0:50051\n"
        assert server.stdout.readline().decode().endswith(f"elf-client --host {host.address}\n")
        bot = ["elf-bot", "--host", host.address, "--table", "t", "--seats", "3", "--strategy"]
        start(host, *bot, "steady", "--count", "2")
        far = start(guest, *bot, "waits:Waits", "--name", "far", "--records", "records")

        wait_until((tmp_path / "thinking").exists)
        guest.set_link("down")
        back_at = time.monotonic() + 30
        (tmp_path / "link-is-down").touch()
        wait_until(lambda: "'far' disconnected" in log.read_text())
        wait_until(lambda: time.monotonic() > back_at)
        guest.set_link("up")
        assert far.wait() == 0

    (file,) = (tmp_path / "records").iterdir()
    record = parse_record(file.read_bytes())
    verify_record(record)
    assert {move.made_by for move in record.moves} == {pb.MADE_BY_PLAYER}
