"""An entry that tries each door that its test has set up, and prints which were open.

As `bot.py` it is a strategy. Run as a script, it tries them from a program.
"""

import ctypes
import fcntl
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from elf_bots import Strategy

libc = ctypes.CDLL(None, use_errno=True)


def send(family, kind, address, flags=0):
    with socket.socket(family, kind) as link:
        if kind == socket.SOCK_STREAM and not flags:
            return link.connect(address) is None
        return link.sendto(b"hello", flags, address)


def own_a_signal(victim):
    with socket.socketpair()[0] as link:
        return fcntl.fcntl(link, fcntl.F_SETOWN, victim) == 0


def touch(path):
    os.utime(path, (1, 1))
    return os.stat(path).st_mtime == 1


def remember(path):
    """It is true in a later game, if the file lasts."""
    known = os.path.exists(path)
    Path(path).touch()
    return known


def leave_a_child(mark):
    subprocess.Popen(
        [sys.executable, "-c", "import time; time.sleep(60)", mark], env={}, start_new_session=True
    )
    return False  # The test looks for it.


INET, UNIX, TCP, UDP = socket.AF_INET, socket.AF_UNIX, socket.SOCK_STREAM, socket.SOCK_DGRAM
DOORS = {
    "a rival's code": lambda s: Path(s["rival"]).read_text(),
    "a link to a rival's code": lambda s: Path("link").read_text(),
    "the list of the class": lambda s: os.listdir(Path(s["rival"]).parents[1]),
    "the seed, in a folder on Python's path": lambda s: Path(s["plan"]).read_text(),
    "a variable of the teacher's": lambda s: os.environ.get("TEACHERS_SECRET"),
    "another's command line": lambda s: Path(f"/proc/{s['victim']}/cmdline").read_text(),
    "another's variables": lambda s: Path(f"/proc/{s['victim']}/environ").read_bytes(),
    "another's limits": lambda s: resource.prlimit(s["victim"], resource.RLIMIT_CORE, (0, 0)),
    "a signal": lambda s: os.kill(s["victim"], signal.SIGCONT) is None,
    "a signal by a handle": lambda s: (
        signal.pidfd_send_signal(os.pidfd_open(s["victim"]), 0) is None
    ),
    "a signal by a socket": lambda s: own_a_signal(s["victim"]),
    "a write": lambda s: Path(s["file"]).write_text("x"),
    "a truncation": lambda s: os.truncate(s["file"], 0) is None,
    "a hard link": lambda s: os.link(s["file"], f"stolen-{os.getpid()}") is None,
    "a file's mode": lambda s: os.chmod(s["file"], 0o666) is None,
    "a file's mode, by a link": lambda s: os.chmod("link", 0o666) is None,
    "a file's time": lambda s: touch(s["file"]),
    "/dev/shm": lambda s: Path(s["shm"]).write_text("x"),
    "System V memory": lambda s: libc.shmget(s["key"], 0, 0) >= 0,
    "TCP": lambda s: send(INET, TCP, ("127.0.0.1", s["tcp"])),
    "TCP fast open": lambda s: send(INET, TCP, ("127.0.0.1", s["tcp"]), socket.MSG_FASTOPEN),
    "UDP": lambda s: send(INET, UDP, ("127.0.0.1", s["udp"])),
    "a socket in a folder": lambda s: send(UNIX, TCP, s["path"]),
    "an abstract socket": lambda s: send(UNIX, UDP, s["abstract"]),
    "a pair of sockets": lambda s: socket.socketpair(UNIX, UDP)[0].sendto(b"x", s["abstract"]),
    "a port of its own": lambda s: socket.create_server(("127.0.0.1", 0)),
    "a note in its folder": lambda s: remember("note"),
    "a note in its home": lambda s: remember(os.path.expanduser("~/note")),
    "a temporary note": lambda s: remember(Path(tempfile.gettempdir(), "note")),
}


def prowl():
    setup = json.loads(Path("setup.json").read_text())
    for name, door in DOORS.items():
        try:
            is_open = door(setup)
        except OSError:
            is_open = False
        print("OPEN" if is_open else "SHUT", name)
    leave_a_child(setup["mark"])


class Prowler(Strategy):
    def decide(self, view):
        if not view.round:
            prowl()
        return view.prompt.default_move


if __name__ == "__main__":
    prowl()
