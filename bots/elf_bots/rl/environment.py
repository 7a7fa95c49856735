"""The PettingZoo AEC environment."""

import operator
from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from elf import v1 as pb
from elf_bots import turn
from elf_bots.catalog import load_strategy
from elf_bots.local_game import LocalSeat, new_game
from elf_bots.simulator.arrays import Floats, secrets_of
from elf_bots.simulator.draft import Draft, Observation
from elf_bots.simulator.notebook import Notebook, copy_own
from elf_bots.simulator.table_size import settings_for
from elf_bots.strategy import Strategy
from elf_rules.shuffle import SEED_BYTES

_RENDER_MODES = ["ansi", "human"]


class Environment(AECEnv[str, Any, Any]):
    """The agents `player_0`, `player_1`, ... have the first seats, and any `opponents` the rest.

    An opponent is a strategy's name, its class, or an instance, which plays game after game with
    its `random` set anew. The only reward is the share of the win, at the end.
    """

    metadata = {  # noqa: RUF012  PettingZoo declares it so.
        "name": "elf_steine_v1",
        "render_modes": _RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        seats: int | None = None,
        *,
        settings: pb.Settings | None = None,
        opponents: Sequence[str | type[Strategy] | Strategy] = (),
        render_mode: str | None = None,
    ) -> None:
        self._settings = settings_for(seats, settings)
        seats = self._settings.seats
        self._game = new_game(self._settings, seats, bytes(SEED_BYTES))
        if isinstance(opponents, str) or len(opponents) >= seats:
            raise ValueError(f"opponents must be a list of at most {seats - 1} strategies.")
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode must be None, 'ansi' or 'human', not {render_mode!r}.")
        self.render_mode = render_mode
        self._kinds = [load_strategy(kind) if isinstance(kind, str) else kind for kind in opponents]
        self._random = Random()
        self._notebook, self._events_read = Notebook(), 0
        self._draft = self._new_draft(self._game.view(0))
        self.possible_agents = [f"player_{seat}" for seat in range(seats - len(opponents))]
        shape, count = self._draft.observation().shape, len(self._draft.mask())
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.state_space = spaces.Box(-1, 1, self.state().shape, np.float32)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes this game and all that follow without one."""
        if seed is not None:
            self._random.seed(operator.index(seed))
        seats = self._settings.seats
        self._game = new_game(self._settings, seats, self._random.randbytes(SEED_BYTES))
        self._events_read = 0
        self._opponents = {
            seat: LocalSeat(self._game, seat, self._opponent(kind))
            for seat, kind in enumerate(self._kinds, len(self.possible_agents))
        }
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._move_on()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        if agent == self.agent_selection and self._game.waiting_for():
            return self._draft.observation_and_mask()
        view = self._game.view(seat)
        view.ClearField("prompt")  # All predict at once, but here they take turns.
        return self._new_draft(view).observation_and_mask()

    def state(self) -> Floats:
        """For a critic: the observation of the agent that must act, followed by the secrets."""
        draft = self._draft if self._game.waiting_for() else self._new_draft(self._game.view(0))
        seen, position, viewer = draft.observation(), draft.position(), draft.view.seat
        for seat in range(self._settings.seats):
            if seat != viewer:
                copy_own(position, self._game.view(seat))
        return np.concatenate([seen, secrets_of(position, viewer)])

    def step(self, action: int) -> None:
        """Raises ValueError, and changes nothing, if the action_mask forbids the action."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        move = self._draft.take(action)
        if move is not None:
            self._game.apply(self._draft.view.seat, move)
            self._move_on()
            if self.render_mode == "human":
                self.render()

    def render(self) -> str | None:
        """The table as a spectator sees it."""
        if self.render_mode is None:
            return None
        view = self._game.view()
        phase = pb.Phase.Name(view.phase).removeprefix("PHASE_").lower()
        lines = [f"round {view.round}, {phase}: {view.middle} in the middle, deck {view.deck_size}"]
        for seat, player in enumerate(view.players):
            lines.append(f"  seat {seat}: stones {player.stones}, cards {player.hand_size}")
        if view.HasField("duel"):
            lines.append(f"  duel: {view.duel.total_for} for, {view.duel.total_against} against")
        if self.render_mode == "ansi":
            return "\n".join(lines)
        print(*lines, sep="\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _new_draft(self, view: pb.View) -> Draft:
        for event in self._game.events(after=self._events_read):
            self._notebook.add(event)
            self._events_read = event.number
        return Draft(self._notebook, view)

    def _opponent(self, kind: type[Strategy] | Strategy) -> Strategy:
        seed = self._random.getrandbits(64)
        if isinstance(kind, Strategy):
            kind.random = Random(seed)
            return kind
        return turn.make(kind, seed)

    def _move_on(self) -> None:
        """Lets the opponents play until an agent must decide, or the game is over."""
        while waiting := self._game.waiting_for():
            seat = waiting[0]
            if seat not in self._opponents:
                self.agent_selection = self.possible_agents[seat]
                self._draft = self._new_draft(self._game.view(seat))
                return
            self._game.apply(seat, self._opponents[seat].decide())
        for opponent in self._opponents.values():
            opponent.catch_up()
        result = self._game.view().result
        for seat, agent in enumerate(self.agents):
            self.rewards[agent] = (seat in result.winners) / len(result.winners)
            self.terminations[agent] = True
            self.infos[agent] = {"error": result.errors[seat]}
        self._accumulate_rewards()
