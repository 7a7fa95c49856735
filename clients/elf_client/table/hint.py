"""The move that the expert bot would make in the player's place."""

from collections.abc import Sequence

from elf import v1 as pb


def expert_move(view: pb.View, events: Sequence[pb.Event]) -> pb.Move:
    """It knows what the player knows, and no more. It may think for a second."""
    from elf_bots.catalog import load_strategy
    from elf_bots.strategy import new_strategy

    expert = new_strategy(load_strategy("expert"), view.prompt.id)
    for event in events:
        expert.observe(event)
    return expert.decide(view)
