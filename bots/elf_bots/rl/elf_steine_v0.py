"""Elf Steine as a PettingZoo environment, and the adapter that seats a policy at a real table.

Actions, observations and rewards never change under this name. Others would be `elf_steine_v1`.
"""

from typing import Any

from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from elf_bots.rl.environment import Environment as raw_env
from elf_bots.rl.policy import Policy

__all__ = ["Policy", "env", "raw_env"]


def env(*arguments: Any, **options: Any) -> "AECEnv[str, Any, Any]":
    """`raw_env`, with PettingZoo's check that calls come in the right order."""
    return OrderEnforcingWrapper(raw_env(*arguments, **options))
