"""Elf Steine for learning: one game for PettingZoo, many at once, and a seat at a real table.

All three have the same actions and observations, which never change under this name.
"""

from typing import TYPE_CHECKING, Any

from elf import v1 as pb
from elf_bots.extras import need_extra

need_extra("rl", "The training environment")

from pettingzoo import AECEnv  # noqa: E402
from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # noqa: E402

from elf_bots.rl.environment import Environment as raw_env  # noqa: E402
from elf_bots.rl.policy import Policy  # noqa: E402

if TYPE_CHECKING:
    from elf_bots.simulator.batch import BatchEnvironment

__all__ = ["Policy", "batch_env", "env", "raw_env"]


def env(*arguments: Any, **options: Any) -> "AECEnv[str, Any, Any]":
    """`raw_env`, with PettingZoo's check that calls come in the right order."""
    return OrderEnforcingWrapper(raw_env(*arguments, **options))


def batch_env(
    games: int = 1024, seats: int | None = None, settings: pb.Settings | None = None
) -> "BatchEnvironment":
    """So many games, which take a step together. They have four seats unless told otherwise."""
    from elf_bots.simulator.batch import BatchEnvironment  # Numba takes half a second to load.

    return BatchEnvironment(games, seats, settings)
