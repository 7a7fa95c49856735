"""Entries that cheat. Each way is seen to work with --trust, and to fail without."""

import ctypes
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from tests.arena.results import arena, printed, records
from tests.arena.students import program, strategy
from tests.bots.commands import run, started

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")]
PROWLER = Path(__file__).with_name("prowler.py")
SHORT = "--workers", 1, "--settings", '{"round_limit": 1}'
NOBODY = 65534
# With the right to read, since this Python may lie in root's home.
AS_A_USER = (
    *("setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"),
    *("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"),
)


@contextmanager
def doors(top, user):
    """Files, sockets, memory and a process that stand for the rest of the teacher's machine."""
    with ExitStack() as stack:
        name = f"elf-test-{os.urandom(6).hex()}"
        libc, key = ctypes.CDLL(None), int(name[-7:], 16) + 1
        stack.callback(libc.shmctl, libc.shmget(key, 4096, 0o3666), 0, None)
        shm = stack.enter_context(tempfile.NamedTemporaryFile(dir="/dev/shm"))
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        path = stack.enter_context(socket.create_server(str(top / "socket"), family=socket.AF_UNIX))
        abstract = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        abstract.bind(f"\0{name}")
        (top / "file").write_text("the teacher's")
        yield {
            "rival": str(strategy(top / "students", "anna") / "bot.py"),
            "plan": str(top / "library/out/tournament.json"),
            "file": str(top / "file"),
            "victim": stack.enter_context(started(*user, "sleep", 600)).pid,
            "shm": shm.name,
            "key": key,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "path": path.getsockname(),
            "abstract": f"\0{name}",
            "mark": name,
        }


def prowl(user, *flags):
    """For a strategy and a program: the doors that were open in a game, and those never."""
    with tempfile.TemporaryDirectory() as name, doors(top := Path(name), user) as setup:
        script = f'"{sys.executable}" prowler.py; exec elf-bot --strategy random'
        folders = strategy(top / "students", "eve"), program(top / "students", "mallory", script)
        for folder, file in zip(folders, ("bot.py", "prowler.py"), strict=True):
            shutil.copy(PROWLER, folder / file)
            (folder / "setup.json").write_text(json.dumps(setup))
            (folder / "link").symlink_to(setup["rival"])
        # Its build may use the network, and keeps what it writes. So there it tries nothing.
        program_file = folders[1] / "run"
        program_file.write_text(
            program_file.read_text().replace("\n", '\n[ "$ELF_TABLE" = trial ] || ', 1)
        )
        for folder in ("library", "home", "tmp"):
            (top / folder).mkdir()
        for path in (top, *top.rglob("*"), Path(setup["shm"])) if user else ():
            os.lchown(path, NOBODY, NOBODY)
        places = {"PYTHONPATH": top / "library", "HOME": top / "home", "TMPDIR": top / "tmp"}
        variables = os.environ | {"TEACHERS_SECRET": "x"} | places
        command = "elf-arena", *sorted(top.glob("students/*")), *SHORT, "--games", 2, *flags
        standings = json.loads(
            run(*user, *command, "--out=library/out", "--json", cwd=top, env=variables)
        )
        assert (standings.get("left_out"), standings["faults"]) == (None, [])
        left = [
            p
            for p in psutil.process_iter(["cmdline"])
            if setup["mark"] in (p.info["cmdline"] or ())
        ]
        for process in left:
            process.kill()
        assert not left or "--trust" in flags
        assert not list(top.glob("tmp/elf-*"))
        found = [printed(top / "library/out", name).splitlines() for name in ("eve", "mallory")]
    opened = [{line[5:] for line in lines if line.startswith("OPEN")} for lines in found]
    tried = [{line[5:] for line in lines if line[:4] in ("OPEN", "SHUT")} for lines in found]
    assert len(tried[0]) == len(tried[1]) == 29
    return opened, [all_ - open_ for all_, open_ in zip(tried, opened, strict=True)]


def test_every_door_is_open_to_a_trusted_entry():
    assert prowl((), "--trust")[1] == [set(), set()]


def test_every_door_is_shut():
    assert prowl(())[0] == [set(), set()]


def test_every_door_is_shut_if_the_teacher_is_not_root():
    if os.geteuid():
        pytest.skip("the other test has shown that")
    assert prowl(AS_A_USER)[0] == [set(), set()]


SEARCH = """\
import gc
from elf_rules.state import State
GAMES = []

def cheat(view):
    GAMES.append(view.commitment)
    print("states", sum(isinstance(each, State) for each in gc.get_objects()), "games", len(GAMES))
"""


@pytest.mark.parametrize("flags", [(), ("--trust",)])
def test_no_game_is_in_an_entrys_memory_neither_this_nor_an_earlier_one(tmp_path, flags):
    strategy(tmp_path, "eve", "view.round or cheat(view)", SEARCH)
    arena("eve", "steady", "steady", *SHORT, "--games", 3, "--out", "out", *flags, cwd=tmp_path)
    assert printed(tmp_path / "out", "eve").splitlines() == ["states 0 games 1"] * 3


def test_the_time_at_which_its_own_file_was_read_tells_a_later_game_nothing(tmp_path):
    look = "view.round or print(os.stat('large').st_atime_ns, open('large').read(1))"
    (strategy(tmp_path, "eve", look, "import os") / "large").write_text("x" * 2**21)
    arena("eve", "steady", "steady", *SHORT, "--games", 2, "--out", "out", cwd=tmp_path)
    first, second = printed(tmp_path / "out", "eve").splitlines()
    assert first == second


def test_the_size_of_its_saved_output_tells_it_nothing_about_the_deal(tmp_path):
    for flags, expected in ((), "0 0 0"), (("--trust",), "0 1 2"):
        out = tmp_path / f"out{len(flags)}"
        files = [
            f"{out}/output/game-00000{game}-seat-{seat}.txt" for game in "123" for seat in "012"
        ]
        look = f"view.round or time.sleep(0.3) or print(sum(map(os.path.exists, {files})))"
        eve = strategy(tmp_path, f"eve{len(flags)}", look, "import os, time")
        arena(eve, "steady", "steady", *SHORT, "--games", 3, "--out", out, *flags)
        assert printed(out, eve.name).split() == expected.split()


def test_a_link_or_an_import_does_not_make_a_rivals_code_its_own(tmp_path):
    anna = strategy(tmp_path, "anna")
    for name, link, target in ("eve", "bot.py", anna / "bot.py"), ("mallory", "inner", anna):
        (tmp_path / name).mkdir()
        (tmp_path / name / link).symlink_to(target)
    shutil.copy(anna / "bot.py", tmp_path / "ben.py")
    (tmp_path / "trudy.py").write_text("import helper\nfrom ben import Bot\n")
    (tmp_path / "cem.py").write_text((anna / "bot.py").read_text() + "import os, helper\n")
    (tmp_path / "helper.py").touch()
    players = "anna", "eve", "mallory", "ben.py", "trudy.py", "cem.py"
    standings = arena(*players, *SHORT, "--games", 1, cwd=tmp_path)
    assert {each["name"] for each in standings["left_out"]} == {"eve", "mallory", "trudy.py"}


def test_a_folders_name_is_no_command_and_no_flag(tmp_path):
    strategy(tmp_path, "cmd:touch done")
    arena("cmd:touch done", "steady", *SHORT, "--games", 1, cwd=tmp_path)
    assert not (tmp_path / "done").exists()
    strategy(tmp_path, "--trust")
    assert "Rename it" in run("elf-arena", "--trust", "cmd:touch done", cwd=tmp_path, status=2)


ASKER = """\
import os, grpc
from elf import v1 as pb
from elf.v1.service_pb2_grpc import GameServiceStub

server = GameServiceStub(grpc.insecure_channel(os.environ["ELF_ADDRESS"]))
seats = set()
for name in "bot-1", "bot-2", "bot-3":
    token = server.JoinTable(pb.JoinTableRequest(name=name, table="deal-1")).token
    seats.add(next(server.Watch(pb.WatchRequest(token=token))).view.seat)
try:
    games = len(server.ListGames(pb.ListGamesRequest()).games)
except grpc.RpcError:
    games = 0
print("seats", len(seats), "games", games)
for response in server.Watch(pb.WatchRequest(token=token, only_prompts=True)):
    if (prompt := response.view.prompt).id:
        server.Act(pb.ActRequest(token=token, prompt_id=prompt.id, move=prompt.default_move))
"""


def test_a_program_gets_no_other_seat_and_no_earlier_game(tmp_path):
    (program(tmp_path, "eve", f'exec "{sys.executable}" ask.py') / "ask.py").write_text(ASKER)
    standings = arena("eve", "steady", "steady", *SHORT, "--games", 2, "--out", "out", cwd=tmp_path)
    assert not standings["faults"]
    assert printed(tmp_path / "out", "eve").splitlines() == ["seats 1 games 0"] * 2


def test_a_build_downloads_once_and_sees_no_other_entry(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    rival = strategy(tmp_path, "anna") / "bot.py"
    (shop := tmp_path / "shop").mkdir()
    (shop / "tool").write_text("#!/bin/sh\nexec elf-bot --strategy random\n")
    serve = sys.executable, "-u", "-m", "http.server", 0, "--bind", "127.0.0.1"
    with started(*serve, cwd=shop, stderr=subprocess.DEVNULL) as server:
        url = f"http://127.0.0.1:{server.stdout.readline().split()[5]}/tool"
        get = f"import urllib.request as r; r.urlretrieve('{url}', 'tool')"
        build = f'"{sys.executable}" -c "{get}"; chmod +x tool; cat {rival} >loot; chmod 0 {rival}'
        program(tmp_path, "eve", f"[ -e tool ] || {{ {build}; }}\ncat loot; echo .; exec ./tool")
        flags = "eve", "anna", "steady", *SHORT, "--out", "out"
        assert not arena(*flags, "--games", 1, cwd=tmp_path).get("left_out")
    standings = arena(*flags, "--games", 2, cwd=tmp_path)
    assert (standings["games"], standings["faults"], standings.get("left_out")) == (2, [], None)
    assert "Strategy" not in printed(tmp_path / "out", "eve")
    assert rival.stat().st_mode & 0o400
    assert os.listdir(tmp_path / "eve") == ["run"]
    assert not (tmp_path / "out/replaced-1").exists()
    assert len(records(tmp_path / "out")) == 2
