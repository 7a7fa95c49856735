"""Version 1 of the PettingZoo environment, and its adapter for a real table."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

import numpy as np
from gymnasium import spaces

from elf import v1 as pb
from elf_bots.rl.environment import Environment
from elf_bots.rl.observation import Observation
from elf_bots.simulator.draft import Draft
from elf_bots.simulator.notebook import Notebook, copy_own
from elf_bots.simulator.records import Floats, secrets_of
from elf_bots.strategy import Strategy


def _observe(draft: Draft) -> Observation:
    return {"observation": draft.observation(), "action_mask": draft.mask()}


class EnvironmentV1(Environment):
    """As version 0, with the actions and observations of `batch_env`.

    An opponent may be an instance too. It then plays game after game, with its `random` set anew.
    """

    metadata = Environment.metadata | {"name": "elf_steine_v1"}
    _lowest_number = -1
    _draft: Draft

    def __init__(
        self,
        seats: int | None = None,
        *,
        settings: pb.Settings | None = None,
        opponents: Sequence[str | type[Strategy] | Strategy] = (),
        render_mode: str | None = None,
    ) -> None:
        self._notebook, self._events_read = Notebook(), 0
        super().__init__(seats, settings=settings, opponents=opponents, render_mode=render_mode)  # type: ignore[arg-type]
        self.state_space = spaces.Box(-1, 1, self.state().shape, np.float32)

    def reset(self, seed: int | None = None, options: dict[str, object] | None = None) -> None:
        self._events_read = 0
        super().reset(seed, options)

    def state(self) -> Floats:
        """For a critic: the observation of the agent that must act, followed by the secrets."""
        draft = self._draft if self._game.waiting_for() else self._new_draft(self._game.view(0))
        seen, position, viewer = draft.observation(), draft.position(), draft.view.seat
        for seat in range(self._settings.seats):
            if seat != viewer:
                copy_own(position, self._game.view(seat))
        return np.concatenate([seen, secrets_of(position, viewer)])

    def _new_draft(self, view: pb.View) -> Draft:
        for event in self._game.events(after=self._events_read):
            self._notebook.add(event)
            self._events_read = event.number
        return Draft(self._notebook, view)

    def _observation(self, draft: Draft) -> Observation:
        return _observe(draft)

    def _opponent(self, kind: type[Strategy] | Strategy, seed: int) -> Strategy:
        if isinstance(kind, Strategy):
            kind.random = Random(seed)
            return kind
        return super()._opponent(kind, seed)


class Policy(Strategy):
    """A strategy that thinks in version 1's observations and actions. Write `act`."""

    def act(self, observation: Observation) -> int:
        """Gets what `env.observe` would give, and returns what `env.step` would take."""
        raise NotImplementedError(f"{type(self).__name__} needs a method act(self, observation).")

    @cached_property
    def _notebook(self) -> Notebook:  # A subclass need not call __init__.
        return Notebook()

    def observe(self, event: pb.Event) -> None:
        self._notebook.add(event)

    def decide(self, view: pb.View) -> pb.Move:
        draft = Draft(self._notebook, view)
        while (move := draft.take(self.act(_observe(draft)))) is None:
            pass
        return move
