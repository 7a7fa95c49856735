"""The samples are what each format's trainer saved, and how that played. Never regenerate them."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

from elf_bots.local_game import play_local_game
from elf_bots.network import files
from elf_bots.network.player import NetworkPlayer
from elf_rules import parse_record

HERE = Path(__file__).parent


@pytest.mark.parametrize("version", [1, 2])
def test_weights_of_each_format_open_whole(version):
    with np.load(HERE / f"format-{version}.npz") as stored:
        assert stored["format"] == version
        expected = {name: stored[name] for name in stored if name != "format"}
    assert {"decisions", "critic", "table"} < expected.keys()
    expected.setdefault("seat_by_evening", np.zeros((8, 48)))
    np.testing.assert_equal(files.load(HERE / f"format-{version}.npz"), expected)


@pytest.mark.parametrize("version", [1, 2])
def test_weights_of_each_format_play_as_they_did(version):
    """The first had no use for an earlier game. The second played this one after the first's."""
    earlier, record = (
        parse_record((HERE / f"format-{each}-game.json").read_bytes()) for each in (1, version)
    )
    weights = files.named(str(HERE / f"format-{version}.npz"))
    players = [NetworkPlayer(weights) for _ in record.players]
    for seat, player in enumerate(players):
        player.random = Random(seat)
        player.recall(earlier)
    game = play_local_game(record.settings, players, record.result.seed)
    assert game.record().moves == record.moves


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "not a file of weights"),
        (b"hello", "not a file of weights"),
        ((files.TRAINED / "expert.npz").read_bytes()[:9000], "not a file of weights"),
        ({"format": 3}, "another version"),
        ({"format": 1, "seat": np.zeros(3)}, "another shape"),
    ],
    ids=range(5),
)
def test_a_file_that_holds_no_network_gets_a_sentence(tmp_path, content, sentence):
    path = tmp_path / "weights.npz"
    path.write_bytes(content) if isinstance(content, bytes) else np.savez(path, **content)
    with pytest.raises(ValueError, match=sentence):
        files.load(path)
