"""The commands of protocol.md and the code of bots.md, run as they are written."""

import inspect
import json
import re
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import elf_bots
import elf_rules
import elf_sdk
from elf_bots.catalog import BUILT_IN
from elf_bots.rl import elf_steine_v1
from elf_check.scenarios import SCENARIOS
from elf_process.server import ChildServer

DOCS = Path(__file__).parents[2] / "docs"
BOTS = (DOCS / "bots.md").read_text("utf-8")
PROTOCOL = (DOCS / "protocol.md").read_text("utf-8")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)


def is_part(shown, real):
    if isinstance(shown, dict):
        return all(key in real and is_part(part, real[key]) for key, part in shown.items())
    if isinstance(shown, list):
        return len(shown) == len(real) and all(map(is_part, shown, real))
    return shown == real


def has_answer(kind, shown, output):
    if kind == "text":
        return all(line in output for line in shown.splitlines())
    for start in re.finditer(r"^\{", output, re.MULTILINE):
        with suppress(json.JSONDecodeError):  # Half written.
            if is_part(json.loads(shown), json.JSONDecoder().raw_decode(output, start.start())[0]):
                return True
    return False


@pytest.mark.slow
def test_the_game_by_hand_goes_as_shown_with_the_real_grpcurl(tmp_path):
    (_, start_server), *steps = blocks(PROTOCOL.partition("## A game by hand")[2])
    program, *flags = shlex.split(start_server)
    assert program == "elf-server"
    screen = tmp_path / "screen"
    with (
        ChildServer(tmp_path / "server", *flags) as server,
        screen.open("ab") as out,
        subprocess.Popen(
            ["sh"], stdin=subprocess.PIPE, stdout=out, stderr=out, cwd=tmp_path, bufsize=0
        ) as shell,
    ):
        for kind, text in steps:
            if kind == "sh":  # The one change: the port is a free one.
                shell.stdin.write(text.replace("127.0.0.1:50051", server.address).encode())
                continue
            deadline = time.monotonic() + 60
            while not has_answer(kind, text, output := screen.read_text("utf-8")):
                assert time.monotonic() < deadline, f"Expected {text} in {output[-4000:]}"
                time.sleep(0.05)
    assert screen.read_text("utf-8").count("ERROR") == 1


@pytest.fixture
def examples(tmp_path, monkeypatch):
    code = [text for kind, text in blocks(BOTS) if kind == "python"]
    for name, text in zip(["mine.py", "local.py", "client.py"], code, strict=True):
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        pytest.param([sys.executable, "local.py"], id="elf_rules"),
        pytest.param(
            ["elf-check", "--scenario", "exit", "--", sys.executable, "client.py"], id="elf_sdk"
        ),
        pytest.param(
            ["elf-check", "--scenario", "exit", "--", "elf-bot", "--strategy", "mine:Greedy"],
            id="Strategy",
            marks=pytest.mark.slow,
        ),
    ],
)
@pytest.mark.usefixtures("examples")
def test_the_example_plays_a_game(command):
    assert subprocess.run(command).returncode == 0


def test_the_schema_and_the_page_name_the_same_statuses_to_retry():
    schema = (DOCS.parent / "proto/elf/v1/service.proto").read_text("utf-8")
    told = [
        set(re.findall(r"[A-Z_]{5,}", re.search(r"UNAVAILABLE.*?Any other", text, re.DOTALL)[0]))
        for text in (schema, PROTOCOL)
    ]
    assert told[0] == told[1] > {"UNAVAILABLE"}


def test_every_scenario_and_public_name_is_explained():
    names = {scenario.name for scenario in SCENARIOS} | {*BUILT_IN, *elf_steine_v1.__all__}
    for package in (elf_bots, elf_rules, elf_sdk):
        names.update(package.__all__)
        for _, kind in inspect.getmembers(package, inspect.isclass):
            names.update(name for name in vars(kind) if not name.startswith("_"))
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", BOTS)] == []


@pytest.mark.slow
def test_the_search_example_plays_without_a_fault():
    search = DOCS.parent / "bots/examples/search"
    flags = "--games", "4", "--seed", "1", "--json"
    standings = json.loads(subprocess.check_output(["elf-arena", search, *["steady"] * 3, *flags]))
    assert (len(standings["players"]), standings["faults"]) == (4, [])
