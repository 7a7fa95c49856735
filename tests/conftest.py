import os
import sysconfig

import pytest
from platformdirs import user_data_path

from elf_process.server import ChildServer
from tests.lan import two_machines
from tests.tunnel import Cloudflared


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own files."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("DATA", "CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home / "data"))  # Windows has no XDG.
    assert user_data_path().is_relative_to(home), "this platformdirs is too old for the tests"
    monkeypatch.delenv("ELF_PASSWORD", raising=False)


@pytest.fixture(autouse=True, scope="session")
def commands_on_the_path():
    """Tests, and fixtures of every scope, find this install's commands."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        yield


@pytest.fixture
def server(tmp_path):
    """A real server process on loopback."""
    with ChildServer(tmp_path / "server") as child:
        yield child


@pytest.fixture
def cloudflared(tmp_path, monkeypatch):
    """For `cloudflared`, on the path."""
    return Cloudflared(tmp_path / "tunnel", monkeypatch)


@pytest.fixture
def lan():
    """Two machines that reach each other and nothing else. Skips where that is not allowed."""
    with two_machines() as machines:
        yield machines
