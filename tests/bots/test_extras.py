import sys

import pytest

from tests.bots.commands import run

HEAVY = ("numpy", "matplotlib", "distributed", "dask", "pettingzoo", "gymnasium")
BASE_INSTALL = f"import sys; sys.modules.update(dict.fromkeys({HEAVY})); "
ARENA = BASE_INSTALL + "import elf_bots.cli, elf_arena.cli as cli; cli.main()"


def test_the_base_install_plays_a_tournament():
    assert "1 game " in run(sys.executable, "-c", ARENA, "steady", "--games", 1)


@pytest.mark.parametrize(
    ("extra", "flags"), [("plot", ["--plot", "a.png"]), ("cluster", ["--scheduler", "inproc://x"])]
)
def test_a_missing_extra_gets_the_install_command(extra, flags):
    errors = run(sys.executable, "-c", ARENA, "steady", *flags, status=1)
    assert f'pip install "elf-steine[{extra}]"' in errors


def test_so_does_the_trainer(tmp_path):
    script = BASE_INSTALL.replace("'numpy'", "'jax'") + "import elf_bots.rl.training.__main__"
    errors = run(sys.executable, "-c", script, "expert", tmp_path / "mine.npz", status=1)
    assert 'pip install "elf-steine[train]"' in errors


def test_so_does_the_environment():
    script = (
        BASE_INSTALL + "\ntry: import elf_bots.rl.elf_steine_v1\nexcept ImportError as e: print(e)"
    )
    assert 'pip install "elf-steine[rl]"' in run(sys.executable, "-c", script)
