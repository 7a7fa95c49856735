"""The installed software, which an entry may read, and the variables that it gets."""

import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /snap /nix/store"
_FILES = """/dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
/etc/ld.so.cache /etc/passwd /etc/localtime"""
_HOMES = "PYENV_ROOT", "RUSTUP_HOME", "JAVA_HOME", "GOROOT", "CONDA_PREFIX"
_IN_THE_HOME = ".pyenv .rustup .nvm .sdkman/candidates .local/share/uv/python sdk"
_FOR_ALL = re.compile(
    rf"PATH|HOME|LANG|LC_\w+|TZ|LD_LIBRARY_PATH|PYTHON(PATH|HOME|HASHSEED)|\w+_NUM_THREADS|"
    rf"PYENV_VERSION|RUSTUP_TOOLCHAIN|GOTOOLCHAIN|ELF_FAMILY_\w+|{'|'.join(_HOMES)}"
)
_FOR_DOWNLOADS = re.compile(
    r"(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|\w+_CA_(BUNDLE|CERTS)|GO(PROXY|SUMDB|FLAGS)|"
    r"PIP_(INDEX_URL|CERT)|NPM_CONFIG_REGISTRY",
    re.IGNORECASE,
)


def variables(is_build: bool = False) -> dict[str, str]:
    """The others may hold the user's secrets."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if _FOR_ALL.fullmatch(name) or (is_build and _FOR_DOWNLOADS.fullmatch(name))
    }
    return {"RUSTUP_HOME": os.path.expanduser("~/.rustup")} | kept


def readable(private: Iterable[str], is_program: bool) -> list[str]:
    """Nothing `private` is in it, and neither is what lies around that."""
    python = _real([sys.prefix, sys.base_prefix, *sys.path])
    needed = _real(_SYSTEM.split()) | python
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    roots = needed | _real([*filter(os.path.isabs, libraries), *_FILES.split()])
    hidden = _real(private)
    around = _real([os.getcwd(), os.path.expanduser("~"), tempfile.gettempdir()])
    hidden |= (around | {path.parent for path in hidden}) - needed
    if is_program:
        tools = list(filter(os.path.isabs, os.get_exec_path()))
        tools += [os.path.join(path, os.pardir, "lib") for path in tools if path.endswith("/bin")]
        tools += [os.environ[name] for name in _HOMES if os.environ.get(name)]
        tools += [os.path.expanduser(f"~/{name}") for name in _IN_THE_HOME.split()]
        roots |= _real([*tools, "/opt", "/etc", "/etc/resolv.conf"])
        hidden |= set(_only_for_root("/etc"))
    above = {folder for path in hidden for folder in path.parents}
    found = {
        path for root in roots if os.path.exists(root) for path in _without(root, hidden, above)
    }
    return sorted(str(path) for path in found if found.isdisjoint(path.parents))


def _real(paths: Iterable[str]) -> set[Path]:
    return {Path(os.path.realpath(path)) for path in paths}


def _without(root: Path, hidden: set[Path], above: set[Path]) -> Iterator[Path]:
    """Landlock cannot take a part out, so the rest is named instead."""
    if root in above and root not in hidden:
        with suppress(OSError):
            for path in root.iterdir():
                if not path.is_symlink():
                    yield from _without(path, hidden, above)
    elif root not in hidden:
        yield root


def _only_for_root(folder: str) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):
                if not (path := Path(parent, name)).lstat().st_mode & stat.S_IROTH:
                    yield path
