"""Input past a limit gets a sentence, within a cap on memory and on time."""

import io
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from elf_process.files import data_folder

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="prlimit")]
HERE = "--bind=127.0.0.1"
LOAD = """
import pathlib, sys, elf_bots.network.files as files
try: files.load(pathlib.Path(sys.argv[1]))
except ValueError as error: sys.exit(str(error))
"""


def capped(*command, megabytes=1500, **options):
    caps = "prlimit", f"--data={megabytes}000000", "--cpu=15"
    variables = os.environ | {"LANGUAGE": "en", "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [*caps, *command], env=variables, capture_output=True, text=True, timeout=60, **options
    )
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("elf-client --verify /dev/zero", "larger than the record of the longest game"),
        ("elf-bot --retry /dev/zero --move 1", "larger than the record of the longest game"),
        ("elf-bot --host 127.0.0.1:1 --tls-ca /dev/zero", "larger than 1 MiB"),
        (f"elf-server {HERE} --tls-cert /dev/zero --tls-key /dev/zero", "larger than 1 MiB"),
        ("elf-server --invite /dev/zero", "larger than 1 MiB"),
        (f"elf-web {HERE} --web-cert /dev/zero --web-key /dev/zero", "larger than 1 MiB"),
        (f"elf-web {HERE} --url {'a.' * 200}example", "is not of the form"),
        (f"elf-web {HERE} --password {'a' * 1001}", "at most 1,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_endless_input(command, words):
    status, said = capped(*command.split())
    assert status in (1, 2) and words in said


@pytest.mark.parametrize(
    ("key", "megabytes", "words"),
    [("id", 1500, "not a game record"), ("move", 400, "larger than the record")],
)
def test_65_mb_of_other_json(tmp_path, key, megabytes, words):
    rows = ",".join(f'{{"{key}":[{number}]}}' for number in range(3_700_000))
    (file := tmp_path / "other.json").write_text(f'{{"format_version":1,"rows":[{rows}]}}')
    status, said = capped("elf-client", "--verify", file, megabytes=megabytes)
    assert status == 1 and words in said


@pytest.mark.parametrize("size", [0, 4 * 2**30], ids=["deep", "huge"])
def test_preferences_and_seats_count_as_damaged(size):
    for name in ("preferences.json", "seats/a.json"):
        (file := data_folder("client") / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"format_version": 1})[:-1] + ', "name": ' + "[" * 100_000)
        if size:
            os.truncate(file, size)
    assert "Play against bots" in capped("elf-client", input="")[1]


@pytest.mark.parametrize(
    ("megabytes", "words"), [(300, "more than the 256 MiB"), (0, "not a file of weights")]
)
def test_weights_that_would_fill_the_memory(tmp_path, megabytes, words):
    claim = {"descr": "<f8", "fortran_order": False, "shape": (10**10,)}
    np.lib.format.write_array_header_1_0(header := io.BytesIO(), claim)
    with zipfile.ZipFile(file := tmp_path / "w.npz", "w", zipfile.ZIP_DEFLATED, True, 1) as archive:
        archive.writestr("format.npy", header.getvalue() + bytes(megabytes * 2**20))
    status, said = capped(sys.executable, "-c", LOAD, file)
    assert status == 1 and words in said
