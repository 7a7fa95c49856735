import sysconfig
from pathlib import Path

import pytest

from tests.release.install import install_release
from tests.release.versions import Version


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    version = Version(install_release(folder))
    # Or every test here would compare the working tree with itself.
    for package in ("elf", "elf_rules", "elf_server", "elf_sdk", "elf_client", "elf_bots"):
        find = f"import importlib.util as u; print(u.find_spec('{package}').origin)"
        assert Path(version.run("python", "-P", "-c", find)).is_relative_to(folder)
    return version


@pytest.fixture(scope="session")
def new():
    return Version(Path(sysconfig.get_path("scripts")))


@pytest.fixture(params=["old server", "new server"])
def both_ways(request, old, new):
    """The server's version, and the other."""
    return (old, new) if request.param == "old server" else (new, old)
