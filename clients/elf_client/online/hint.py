"""The move that the expert bot would make in the player's place."""

import asyncio
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from elf import v1 as pb
from elf_client.questions.question import Question
from elf_client.table.page import GamePage
from elf_client.ui.text import unstyled
from elf_words.language import _
from elf_words.text import fill


async def give_hint(page: GamePage[Any], question: Question, events: Sequence[pb.Event]) -> None:
    move = await asyncio.to_thread(_expert_move, deepcopy(question.view), list(events))
    if question is page.scene.question:
        question.select(move)
        text = _("The expert would choose: {move}. It is selected now.")
        page.notify(unstyled(fill(text, move=question.summary())))


def _expert_move(view: pb.View, events: Sequence[pb.Event]) -> pb.Move:
    """It knows what the player knows, and no more. It may think for a second."""
    from elf_bots.catalog import load_strategy
    from elf_bots.strategy import new_strategy

    expert = new_strategy(load_strategy("expert"), view.prompt.id)
    for event in events:
        expert.observe(event)
    return expert.decide(view)
