"""Seats a policy that was written against the environment at a real table."""

from elf import v1 as pb
from elf_bots.rl.actions import Actions, Draft
from elf_bots.rl.observation import Observation, observe
from elf_bots.strategy import Strategy


class Policy(Strategy):
    """A strategy that thinks in the environment's observations and actions. Write `act`."""

    def act(self, observation: Observation) -> int:
        """Gets what `env.observe` would give, and returns what `env.step` would take."""
        raise NotImplementedError(f"{type(self).__name__} needs a method act(self, observation).")

    def decide(self, view: pb.View) -> pb.Move:
        actions = Actions(view.settings)
        draft = Draft(actions, view)
        while (move := draft.take(self.act(observe(actions, draft)))) is None:
            pass
        return move
