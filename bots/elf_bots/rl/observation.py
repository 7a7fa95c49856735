"""A view as numbers from 0 to 1. docs/training.md lists them in order.

It is built from a view and the player's own unfinished move, so it cannot hold a secret.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from elf import v1 as pb
from elf_bots.rl.actions import VALUES, Actions, Draft

Observation: TypeAlias = dict[str, NDArray[np.float32] | NDArray[np.int8]]

_PHASES = pb.PHASE_PREDICT, pb.PHASE_DEAL, pb.PHASE_CHALLENGE, pb.PHASE_DUEL, pb.PHASE_AWARD


def observe(actions: Actions, draft: Draft) -> Observation:
    view = draft.view
    seats = len(view.players)
    numbers = _about_the_table(draft)
    for step in range(seats):
        numbers += _about_a_seat(draft, step, (view.seat + step) % seats)
    mask = np.zeros(actions.count, np.int8)
    mask[list(draft.allowed())] = 1
    return {"observation": np.array(numbers, np.float32), "action_mask": mask}


def _about_the_table(draft: Draft) -> list[float]:
    view = draft.view
    stones, duel = view.settings.stones, view.duel
    dealt = len(draft.parts) if view.phase == pb.PHASE_DEAL else 0
    drawn = view.prompt.drawn[dealt:]
    most = _most_cards(view)
    return [
        *(view.phase == phase for phase in _PHASES),
        view.middle / stones,
        view.deck_size / most,
        view.round / view.settings.round_limit,
        duel.total_for / (10 * most),
        duel.total_against / (10 * most),
        duel.total_for > duel.total_against,
        duel.total_for < duel.total_against,
        dealt / stones,
        drawn[0].value / 10 if drawn else 0,
        *_by_value(view.hand, most),
        *_by_value(drawn, stones),
    ]


def _about_a_seat(draft: Draft, step: int, seat: int) -> list[float]:
    view, parts = draft.view, draft.parts
    stones, duel, player = view.settings.stones, view.duel, view.players[seat]
    predicting = view.phase == pb.PHASE_PREDICT and view.HasField("prompt")
    if predicting:
        predicted = parts[step] if step < len(parts) else 0
    else:
        predicted = view.prediction[seat] if view.prediction else 0
    most = _most_cards(view)
    played = {pb.SIDE_FOR: 0, pb.SIDE_AGAINST: 0}
    for play in duel.plays:
        if play.seat == seat:
            played[play.side] += play.card.value
    return [
        player.stones / stones,
        predicted / stones,
        player.stones < predicted,
        player.stones > predicted,
        player.hand_size / most,
        view.HasField("challenger") and view.challenger == seat,
        duel.HasField("defender") and duel.defender == seat,
        duel.HasField("from_seat") and duel.from_seat == seat,
        played[pb.SIDE_FOR] / (10 * most),
        played[pb.SIDE_AGAINST] / (10 * most),
        predicting and step == len(parts),
        parts.count(step) / stones if view.phase == pb.PHASE_DEAL else 0,
    ]


def _most_cards(view: pb.View) -> int:
    """All the cards of the game: each is in the deck, in a hand or in the duel."""
    return view.deck_size + sum(player.hand_size for player in view.players) + len(view.duel.plays)


def _by_value(cards: Iterable[pb.Card], most: int) -> list[float]:
    values = [card.value for card in cards]
    return [values.count(value) / most for value in VALUES]
