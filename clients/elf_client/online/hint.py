"""The move that the expert bot would make in the player's place, and why."""

import asyncio
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from elf import v1 as pb
from elf_bots.review.findings import Advice
from elf_client.questions.question import Question
from elf_client.table.page import GamePage
from elf_client.ui.text import unstyled
from elf_session.review import advice_words


async def give_hint(page: GamePage[Any], question: Question, events: Sequence[pb.Event]) -> None:
    view = deepcopy(page.scene.view)
    advice = await asyncio.to_thread(_advise, view, list(events))
    if question is page.scene.question:
        question.select(advice.move)
        page.notify(unstyled(advice_words(view, advice)))


def _advise(view: pb.View, events: Sequence[pb.Event]) -> Advice:
    from elf_bots.review.reviewer import advise  # Loading NumPy takes a moment.

    return advise(view, events)
