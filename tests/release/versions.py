"""The commands of one version, run as real processes."""

import subprocess
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE

PROBES = Path(__file__).parent / "probes"
ENTERS = "\n" * 3000  # The default, to every question of a game.


class Version:
    def __init__(self, commands):
        self._commands = commands

    @contextmanager
    def start(self, command, *arguments, stderr=PIPE):
        words = [self._commands / command, *map(str, arguments)]
        with subprocess.Popen(words, stdin=PIPE, stdout=PIPE, stderr=stderr, text=True) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, command, *arguments, typed="", status=0):
        with self.start(command, *arguments) as process:
            return finish(process, typed, status)

    def probe(self, name, *arguments):
        """What a script in probes/ prints when it imports this version."""
        return self.run("python", "-P", PROBES / f"{name}.py", *arguments)

    @contextmanager
    def server(self, data, *flags, port=0):
        """Gives its address. It ends as in a crash, so nothing is tidied up for the next one."""
        flags = "--bind", "127.0.0.1", "--port", port, "--data", data, "--away-seconds", 600, *flags
        with self.start("elf-server", *flags, stderr=None) as process:
            line = process.stdout.readline()
            assert line.startswith("listening on "), "The server did not start."
            yield line.split()[-1]


def finish(process, typed="", status=0):
    try:
        output, errors = process.communicate(typed, timeout=100)
    except subprocess.TimeoutExpired:  # Its last words say what it waits for.
        process.kill()
        output, errors = process.communicate()
    assert process.returncode == status, f"{process.args}\n{output[-2000:]}\n{errors}"
    assert "Traceback" not in errors
    return output
