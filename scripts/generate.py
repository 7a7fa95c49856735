"""Regenerates the Python code of the schema. With --check, fails if the committed code is stale."""

import argparse
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

PROTO = Path(__file__).resolve().parent.parent / "proto"


def generate(out: Path) -> None:
    def protoc(*arguments: str) -> None:
        # protoc finds the mypy plug-ins on the PATH.
        path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        command = [sys.executable, "-m", "grpc_tools.protoc", "-I.", *arguments]
        subprocess.run(command, cwd=PROTO, env=os.environ | {"PATH": path}, check=True)

    files = sorted(file.relative_to(PROTO).as_posix() for file in PROTO.glob("elf/v1/*.proto"))
    protoc(f"--python_out={out}", f"--mypy_out=quiet:{out}", *files)
    protoc(f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}", "elf/v1/service.proto")


def generated(root: Path) -> dict[str, str]:
    return {file.name: file.read_text("utf-8") for file in root.glob("elf/v1/*_pb2*.py*")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    if not parser.parse_args().check:
        generate(PROTO)
        return
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder))
        if generated(Path(folder)) != generated(PROTO):
            sys.exit("The generated code is stale. Run: python scripts/generate.py")


if __name__ == "__main__":
    main()
