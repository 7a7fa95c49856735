"""Seats a policy that was written against the environment at a real table."""

from functools import cached_property

from elf import v1 as pb
from elf_bots.simulator.draft import Draft, Observation
from elf_bots.simulator.notebook import Notebook
from elf_bots.strategy import Strategy


class Policy(Strategy):
    """A strategy that thinks in the environment's observations and actions. Write `act`."""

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
        while (move := draft.take(self.act(draft.observation_and_mask()))) is None:
            pass
        return move
