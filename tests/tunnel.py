"""Puts a stand-in for `cloudflared` on the path."""

import os
import sys
from pathlib import Path

import psutil
import trustme

SCRIPT = Path(__file__).parent / "web" / "cloudflared.py"


class Cloudflared:
    def __init__(self, folder, monkeypatch):
        folder.mkdir()
        self.state, self.traffic, authority = folder / "state", folder / "traffic", trustme.CA()
        self.state.write_text("up")
        both = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
        both.write_to_path(folder / "both.pem")
        (folder / "cloudflared").write_text(f'#!/bin/sh\nexec {sys.executable} -P {SCRIPT} "$@"\n')
        (folder / "cloudflared").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
        monkeypatch.setenv("FATE_OF_TUNNEL", str(self.state))
        monkeypatch.setenv("TUNNEL_NAME", "the user's own")

    def process_of(self, pid):
        [found] = [p for p in psutil.Process(pid).children(True) if str(SCRIPT) in p.cmdline()]
        return found
