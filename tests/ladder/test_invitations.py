import csv
import io
import os
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from elf_server.host import invitations
from elf_server.startup_error import StartupError
from elf_server.storage.database import FILE_NAME


def invite(tmp_path, capfd, content, url=None):
    (file := tmp_path / "class.txt").write_bytes(content)
    invitations.invite(tmp_path / "data", file, url)
    return list(csv.DictReader(io.StringIO(capfd.readouterr().out)))


@pytest.mark.parametrize(
    "content",
    [
        "Anna\nJörg\nDoe, Jo",
        "\ufeffAnna\r\nJörg\r\nDoe, Jo\r\n\r\n",
        "Anna\rJörg\rDoe, Jo\r",
        ' Anna\t\n\n\u200b\nJo\u0308rg\xa0\n"Doe, Jo"\n',
    ],
)
def test_a_list_as_people_save_it_gives_the_same_names(tmp_path, capfd, content):
    rows = invite(tmp_path, capfd, content.encode())
    assert [row["name"] for row in rows] == ["Anna", "Jörg", "Doe, Jo"]
    assert len({row["key"] for row in rows}) == 3 and list(rows[0]) == ["name", "key"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Anna\nJörg".encode("cp1252"), "line 2: It is not UTF-8"),
        ("Anna\nBen".encode("utf-16"), "line 1: It is not UTF-8"),
        ("Anna\nBen".encode("utf-16-le"), "line 1: It is not UTF-8"),
        (b"Anna\n\nANNA", "line 3: 'ANNA' is on line 1 too"),
        (b"Anna\nSteady", "line 2: 'Steady' is a house bot"),
        (b"Anna\nBen\t17", "line 2: The name has the control character U.0009"),
        (b"Anna\n" + b"x" * 500_000, "line 2: The name is too long"),
        (b"\n", "has 0 names"),
        (b"x\n" * 2**20, "larger than 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_nothing_is_stored(tmp_path, capfd, content, cause):
    with pytest.raises(StartupError, match=cause):
        invite(tmp_path, capfd, content)
    assert not (tmp_path / "data").exists() and not capfd.readouterr().out


def test_a_name_stays_text_and_a_link_has_the_key_after_the_hash_sign(tmp_path, capfd):
    [row] = invite(tmp_path, capfd, b"=1+1", "https://elf.example")
    assert row["name"] == "'=1+1"
    assert row["link"] == f"https://elf.example/in#{row['key']}/table/ladder"


@pytest.mark.slow
def test_the_commands_skip_who_has_a_key_and_keep_none_that_they_could_not_print(server):
    def run(*flags, **how):
        command = "elf-server", "--data", server.data, *flags
        how = {"stdout": subprocess.PIPE} | how
        return subprocess.run(command, text=True, stderr=subprocess.PIPE, **how)

    def with_keys():
        with closing(sqlite3.connect(server.data / FILE_NAME)) as database:
            return [
                name
                for (name,) in database.execute("SELECT name FROM entrants WHERE key_hash > ''")
            ]

    assert re.fullmatch(
        r"name,key\nAnna,elfkey_\w{32}\n", run("--invite", "-", input="Anna").stdout
    )
    again = run("--invite", "-", input="anna\nBen")
    assert (again.returncode, len(again.stdout.splitlines())) == (0, 2)
    assert "'anna' has a key already" in again.stderr
    if os.path.exists("/dev/full"):
        with Path("/dev/full").open("w") as full:
            assert "Nobody was invited" in run("--invite", "-", input="Cem", stdout=full).stderr
    assert [run("--revoke", "ANNA").returncode for _ in range(2)] == [0, 1]
    assert with_keys() == ["Ben"]
    for flags in (
        ["--url", "x"],
        ["--ladder-settings", "{}"],
        ["--ladder", "--ladder-settings", "[]"],
    ):
        assert run("--bind", "127.0.0.1", *flags).returncode == 2
