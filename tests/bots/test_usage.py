"""Wrong usage of elf-bot and elf-arena ends with status 2 and a sentence."""

import signal
import socket
import sys

import pytest

from elf_arena.cli import main as elf_arena
from elf_bots.cli import main as elf_bot


@pytest.mark.parametrize(
    ("main", "arguments", "sentence"),
    [
        (elf_bot, ["--count", "0"], "from 1 to 30"),
        (elf_bot, ["--games", "many"], "from 1 up"),
        (elf_bot, ["--port", "70000"], "from 1 to 65535"),
        (elf_bot, ["--host", "a b"], "not a host"),
        (elf_bot, ["--seats", "3", "--count", "4"], "4 bots do not fit in 3 seats"),
        (elf_bot, ["--name", "J\udcf6rg"], "name is not valid UTF-8"),
        (elf_bot, ["--strategy", "best"], "no strategy 'best'"),
        (elf_bot, ["--records", ""], "The path is empty"),
        (elf_arena, [], "PLAYER"),
        (elf_arena, ["--each", "easy", "--compare", "easy", "easy"], "not both"),
        (elf_arena, ["best"], "no strategy 'best'"),
        (elf_arena, ["cmd: "], "Write the command after cmd:"),
        (elf_arena, ["random", "--seats", "2"], "from 3 to 30"),
        (elf_arena, ["random", "--timeout", "nan"], "seconds above 0"),
        (elf_arena, ["random", "--plot", "standings.doc"], "must end in .png"),
        (elf_arena, ["random", "--settings", "[]"], "Give a JSON object"),
        (elf_arena, ["random", "--settings", '{"stone": 5}'], "any of seats, stones"),
        (elf_arena, ["random", "--settings", '{"stones": 4}'], "from 5 to 31"),
        (elf_arena, ["random", "--settings", '{"move_seconds": 1}'], "Use --timeout"),
    ],
)
def test_wrong_usage(main, arguments, sentence, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["command", *arguments])
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with socket.socket() as closed, pytest.raises(SystemExit) as stopped:
        closed.bind(("127.0.0.1", 0))  # If a check fails, no real server gets a bot.
        monkeypatch.setenv("ELF_ADDRESS", f"127.0.0.1:{closed.getsockname()[1]}")
        main()
    assert stopped.value.code == 2
    assert sentence in capsys.readouterr().err
