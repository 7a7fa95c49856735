"""Stands in for systemctl in a sandbox: it runs a unit's command as the unit's user."""

import configparser
import os
import pwd
import shlex
import subprocess
import sys
from pathlib import Path

import psutil

# A test starts Caddy itself, with options that keep it off the network.
action, name = sys.argv[1], [word for word in sys.argv if word != "caddy"][-1]
running = Path(f"/var/{name}.pid")

if action in ("stop", "restart") and running.exists():
    process = psutil.Process(int(running.read_text()))
    process.terminate()
    process.wait(30)
    running.unlink()

if action in ("start", "restart") or "--now" in sys.argv:
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(f"/etc/systemd/system/{name}.service")
    service, user = unit["Service"], pwd.getpwnam(unit["Service"]["User"])
    environment = {"PATH": "/usr/bin", "HOME": user.pw_dir}
    if (settings := Path(service["EnvironmentFile"].removeprefix("-"))).exists():
        environment |= dict(line.split("=", 1) for line in shlex.split(settings.read_text()))
    command = []
    for word in shlex.split(service["ExecStart"]):
        command += environment.get(word[1:], "").split() if word.startswith("$") else [word]
    if not (state := Path("/var/lib", service["StateDirectory"])).exists():
        state.mkdir(int(service["StateDirectoryMode"], 8))
        os.chown(state, user.pw_uid, user.pw_gid)
    with open("/var/service.log", "ab") as log:
        started = subprocess.Popen(
            command,
            **{"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "cwd": "/"},
            **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log},
            env=environment,
        )
    if not started.stdout.readline():
        sys.exit(Path(log.name).read_text())
    running.write_text(str(started.pid))
