"""The samples are what version 0.1 saved, and how it played with that. Never regenerate them."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

from elf_bots.local_game import play_local_game
from elf_bots.network import files
from elf_bots.network.player import NetworkPlayer
from elf_rules import parse_record

WEIGHTS = Path(__file__).parent / "format-1.npz"
GAME = Path(__file__).parent / "format-1-game.json"


def test_weights_of_format_1_open_whole():
    with np.load(WEIGHTS) as stored:
        expected = {name: stored[name] for name in stored if name != "format"}
    assert {"decisions", "critic", "table"} < expected.keys()
    np.testing.assert_equal(files.load(WEIGHTS), expected)


def test_weights_of_format_1_play_as_they_did():
    record = parse_record(GAME.read_bytes())
    players = [NetworkPlayer(files.named(str(WEIGHTS))) for _ in record.players]
    for seat, player in enumerate(players):
        player.random = Random(seat)
    game = play_local_game(record.settings, players, record.result.seed)
    assert game.record().moves == record.moves


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "not a file of weights"),
        (b"hello", "not a file of weights"),
        ((files.TRAINED / "expert.npz").read_bytes()[:9000], "not a file of weights"),
        ({"format": 2}, "another version"),
        ({"format": 1, "seat": np.zeros(3)}, "another shape"),
    ],
    ids=range(5),
)
def test_a_file_that_holds_no_network_gets_a_sentence(tmp_path, content, sentence):
    path = tmp_path / "weights.npz"
    path.write_bytes(content) if isinstance(content, bytes) else np.savez(path, **content)
    with pytest.raises(ValueError, match=sentence):
        files.load(path)
