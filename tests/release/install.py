"""Installs the released commit beside the working tree, for the tests here and a benchmark."""

import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

RELEASE = "b0931b5"
CHECKOUT = Path(__file__).resolve().parents[2]


def install_release(folder):
    """Gives the folder with the release's `python` and commands.

    It is a virtual environment with the release's packages, and after them the libraries that are
    installed here. So it needs no network, and the two versions differ only in our own code.
    """
    source, environment = folder / "source", folder / "venv"
    archive = subprocess.run(["git", "-C", CHECKOUT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        raise RuntimeError(
            f"The released commit {RELEASE} is not in {CHECKOUT}. Use a git clone with the whole "
            f"history (git fetch --unshallow). git says: {archive.stderr.decode().strip()}"
        )
    source.mkdir(parents=True)
    subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
    project = tomllib.loads((source / "pyproject.toml").read_text("utf-8"))
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]

    venv.create(environment, symlinks=True)
    paths = [*((source / package).parent for package in packages), sysconfig.get_path("purelib")]
    [site_packages] = environment.glob("lib/*/site-packages")
    (site_packages / "release.pth").write_text(
        "\n".join(map(str, paths)), sys.getfilesystemencoding()
    )
    commands = environment / "bin"
    for name, entry in project["project"]["scripts"].items():
        module, function = entry.split(":")
        (commands / name).write_text(
            f"#!{commands / 'python'}\nfrom {module} import {function}\n"
            f"if __name__ == '__main__':\n    raise SystemExit({function}())\n"
        )
        (commands / name).chmod(0o755)
    return commands
