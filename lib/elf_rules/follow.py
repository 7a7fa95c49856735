"""How an event changes a view, for whoever wants the views between two that were sent."""

from elf import v1 as pb
from elf_rules.actions import CHALLENGE_MIDDLE, PASS, Action
from elf_rules.cards import read_card
from elf_rules.outlook import deck_after, duel_after, own_seat, stones_after
from elf_rules.pacts import note_answer, note_outcome
from elf_rules.state import next_challenger


def advance(view: pb.View, event: pb.Event, later: pb.View) -> None:
    """Changes the view as the event did, but for whose turn it is. `later` is any view after it.

    The counts of moves in an offer, and the players' `kept`, show only in the true view.
    """
    if event.made_by:
        view.ClearField("time_left")
    match event.WhichOneof("kind"):
        case "started":
            _start(view, event.started, later)
        case "predicted":
            view.players[event.predicted.seat].has_predicted = True
            view.prediction.extend(event.predicted.stones)
            if event.predicted.HasField("first_challenger"):
                _begin_round(view, event.predicted.first_challenger)
        case "dealt":
            for player, count in zip(view.players, event.dealt.counts, strict=True):
                player.hand_size += count
            view.hand.extend(event.dealt.cards)
            view.hand.sort(key=read_card)
            view.deck_size = deck_after(view)
            view.phase = pb.PHASE_CHALLENGE
        case "challenged":
            view.duel.SetInParent()
            if event.challenged.HasField("from_seat"):
                view.duel.from_seat = event.challenged.from_seat
            view.phase = pb.PHASE_DUEL
        case "played":
            _play(view, event.played)
        case "duel_ended":
            view.phase, view.turn = pb.PHASE_AWARD, event.duel_ended.winner
        case "awarded":
            _award(view, event.awarded)
        case "offered":
            view.offers.append(event.offered.offer)
        case "answered":
            for offer in view.offers:
                if offer.id == event.answered.offer_id:
                    note_answer(
                        offer, event.answered.seat, event.answered.accept, len(view.players)
                    )
        case "settled":
            _settle(view, event.settled)
        case "settings_changed":
            view.settings.CopyFrom(event.settings_changed.settings)


def action_of(event: pb.Event) -> Action:
    """The move behind an event, as its own player gets it."""
    match event.WhichOneof("kind"):
        case "predicted":
            return Action("predict", tuple(event.predicted.stones))
        case "dealt":
            return Action("deal", tuple(event.dealt.seats))
        case "challenged" if event.challenged.HasField("from_seat"):
            return Action("challenge", (event.challenged.from_seat,))
        case "challenged":
            return CHALLENGE_MIDDLE
        case "played":
            return Action("play", (read_card(event.played.card), event.played.side))
        case "awarded":
            return Action("award", (event.awarded.to_seat,))
    return PASS


def _settle(view: pb.View, settled: pb.Settled) -> None:
    view.players[settled.seat].broken += settled.outcome == pb.OUTCOME_BROKEN
    for offer in view.offers:
        if offer.id == settled.offer_id:
            note_outcome(offer, settled.seat, settled.outcome)


def _start(view: pb.View, started: pb.Started, later: pb.View) -> None:
    seat, wins = own_seat(later), view.wins
    view.CopyFrom(pb.View(game_id=later.game_id, table=later.table, seat=seat, wins=wins))
    view.settings.CopyFrom(started.settings)
    view.phase, view.middle = pb.PHASE_PREDICT, started.settings.stones
    view.deck_size, view.commitment = started.deck_size, started.commitment
    view.rated = later.rated
    for name, player in zip(started.players, later.players, strict=True):
        added = view.players.add(name=name, bot=player.bot, ready=True, connected=True)
        added.hears_offers = player.hears_offers


def _begin_round(view: pb.View, challenger: int) -> None:
    view.round += 1
    view.phase = pb.PHASE_DEAL
    view.challenger = view.turn = challenger


def _play(view: pb.View, played: pb.Played) -> None:
    duel = duel_after(view, played.seat, played)
    view.duel.total_for, view.duel.total_against = duel.total_for, duel.total_against
    if duel.defender is not None:
        view.duel.defender = duel.defender
    view.duel.plays.add(seat=played.seat, card=played.card, side=played.side)
    view.players[played.seat].hand_size -= 1
    if played.seat == own_seat(view):
        view.hand.remove(played.card)


def _award(view: pb.View, awarded: pb.Awarded) -> None:
    for player, stones in zip(view.players, stones_after(view, awarded.to_seat), strict=True):
        player.stones = stones
    view.middle -= not awarded.HasField("from_seat")
    view.deck_size = deck_after(view)
    view.ClearField("duel")
    view.ClearField("offers")
    _begin_round(view, next_challenger(view.challenger, len(view.players)))
