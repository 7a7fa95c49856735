"""Mount, network and process namespaces of a test's own. What runs there changes nothing here."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NOBODY = "setpriv --reuid 54321 --regid 54321 --clear-groups env -u HOME -u XDG_DATA_HOME"


class Sandbox:
    def __init__(self, holder, folder):
        self.folder = folder
        spaces = {"mount": "mnt", "net": "net", "pid": "pid_for_children"}
        self._enter = [f"--{flag}=/proc/{holder}/ns/{name}" for flag, name in spaces.items()]

    def _command(self, script):
        return ["nsenter", *self._enter, "bash", "-ec", f'cd "$0"\n{script}', self.folder]

    def attempt(self, script, **options):
        command = self._command(script)
        return subprocess.run(command, capture_output=True, text=True, timeout=90, **options)

    def run(self, script, **options):
        done = self.attempt(script, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @contextmanager
    def running(self, script):
        """In the background until the block ends. It gives the script's output as a stream."""
        leader = 'echo $$; exec bash -ec "$SCRIPT"'
        with subprocess.Popen(
            self._command(f"exec setsid bash -c '{leader}'"),
            env=os.environ | {"SCRIPT": script},
            stdout=subprocess.PIPE,
            text=True,
        ) as process:
            group = int(process.stdout.readline())
            try:
                yield process.stdout
            finally:
                self.attempt(f"kill -- -{group}")
                process.stdout.read()  # Ends when all of them have.

    def overlay(self, folder):
        """From now on, changes to the folder stay inside, and every user may enter it."""
        self.run(f"""
            layer=$(mktemp -d -p .layers); mkdir -m 755 $layer/upper $layer/work
            mount -t overlay -o 'lowerdir={folder}',upperdir=$layer/upper,workdir=$layer/work \
                overlay '{folder}'
        """)

    def let_others_run_python(self):
        needed = {Path(path).resolve() for path in (sys.prefix, sys.base_prefix, ROOT)}
        for folder in sorted({each for path in needed for each in (path, *path.parents)}):
            if not folder.stat().st_mode & 0o001:
                self.overlay(folder)

    def disk(self, size):
        """A small one of its own, at /mnt."""
        self.run(f"mount -t tmpfs -o size={size} disk /mnt")

    def fill_disk(self):
        assert "No space" in self.attempt("LC_ALL=C cat /dev/zero >/mnt/filler").stderr


@contextmanager
def sandbox_in(folder):
    (folder / ".layers").mkdir()
    unshare = "unshare --mount --propagation private --net --pid --fork --kill-child --mount-proc"
    # A shell is the first process, because it collects the orphans.
    script = "mount -t tmpfs layers .layers && ip link set lo up && echo ready && read"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    try:
        holder = subprocess.Popen([*unshare.split(), "bash", "-c", script], cwd=folder, **pipes)
    except OSError:
        pytest.skip("there are no namespaces here")
    with holder:
        if holder.stdout.readline() != b"ready\n":
            pytest.skip("namespaces are not allowed here")
        yield Sandbox(holder.pid, folder)
