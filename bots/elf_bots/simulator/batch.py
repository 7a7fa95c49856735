"""Many games at once, compiled."""

import operator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from elf import v1 as pb
from elf_bots.simulator import kernels
from elf_bots.simulator.actions import action_count
from elf_bots.simulator.arrays import Floats, blank, observation_layout
from elf_bots.simulator.position import NOBODY
from elf_bots.simulator.table_size import settings_for


class Step(NamedTuple):
    """Each array has a row for each game, and is the caller's to keep."""

    observation: Floats
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int32]
    """Who must act. The observation and the mask are this seat's."""
    rewards: Floats
    """By seat: its share of the win, if the game has just ended."""
    done: NDArray[np.bool_]
    """The game has just ended. The observation, the mask and the seat are of the next one."""
    errors: NDArray[np.int32]
    """By seat, if the game has just ended."""


class BatchEnvironment:
    """Steps many games of one size and one set of house rules. A finished game starts again."""

    def __init__(
        self, games: int = 1024, seats: int | None = None, settings: pb.Settings | None = None
    ) -> None:
        if operator.index(games) < 1:
            raise ValueError(f"games must be at least 1, not {games}.")
        settings = settings_for(seats, settings)
        self.games, self.seats = games, settings.seats
        self.positions = kernels.new_games(games, settings)
        self._allowed: NDArray[np.int8] | None = None

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game anew. A seed fixes these games and all that follow without one."""
        if seed is not None:
            entropy = operator.index(seed) % 2**64
            self.positions["luck"] = kernels.new_luck(self.games, entropy)
        return self._advance(np.full(self.games, NOBODY, np.int64))

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action for each game. Raises ValueError, and changes nothing, if one is bad."""
        allowed, chosen = self._last_mask(), np.asarray(actions)
        if chosen.shape != (self.games,) or chosen.dtype.kind not in "iu":
            raise ValueError(
                f"step takes {self.games} whole numbers, one for each game, not an array of "
                f"{chosen.dtype} with the shape {chosen.shape}."
            )
        chosen = chosen.astype(np.int64)
        if (game := kernels.first_forbidden(allowed, chosen)) != NOBODY:
            raise ValueError(
                f"The action {chosen[game]} is not allowed now in game {game}. Its action_mask "
                f"allows {', '.join(map(str, np.flatnonzero(allowed[game])))}."
            )
        return self._advance(chosen)

    def state(self) -> Floats:
        """For a critic: the observation of each game, followed by its secrets."""
        self._last_mask()
        viewers = self.positions["table"]["turn"].copy()
        rows = kernels.observations_in(self.positions, viewers)
        return np.hstack([rows, kernels.secrets_in(self.positions)])

    def _last_mask(self) -> NDArray[np.int8]:
        if self._allowed is None:
            raise RuntimeError("Call reset() first.")
        return self._allowed

    def _advance(self, actions: NDArray[np.int64]) -> Step:
        by_seat, layout = (self.games, self.seats), observation_layout(self.seats)
        rows, seen = blank(self.games, layout)
        step = Step(
            observation=rows,
            action_mask=np.zeros((self.games, action_count(self.seats)), np.int8),
            seat=np.empty(self.games, np.int32),
            rewards=np.zeros(by_seat, np.float32),
            done=np.zeros(self.games, np.bool_),
            errors=np.zeros(by_seat, np.int32),
        )
        kernels.advance_all(self.positions, actions, step, seen, layout.scales, layout.whole)
        self._allowed = step.action_mask.copy()
        return step
