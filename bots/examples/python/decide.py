"""Your bot's brain. The plan: predict most for us, hoard cards, and make that come true.

Every message is explained in the schema, game.proto and event.proto.
"""

from elf.v1 import game_pb2 as pb
from elf.v1.event_pb2 import Event


def decide(view: pb.View, events: list[Event]) -> pb.Move:
    """Answers `view.prompt`. `events` is all that has happened so far, should you count cards."""
    match view.phase:
        case pb.PHASE_PREDICT:
            return predict(view)
        case pb.PHASE_DEAL:
            return deal(view)
        case pb.PHASE_CHALLENGE:
            return challenge(view)
        case pb.PHASE_DUEL:
            return duel(view)
        case pb.PHASE_AWARD:
            return award(view)
        case _:
            return view.prompt.default_move  # Always legal.


def answer_offer(view: pb.View, offer: pb.Offer) -> bool:
    """Take a side for whoever then gives the stone to a seat that has too few. `duel` keeps it."""
    if not (offer.give.HasField("award_to") and offer.ask.HasField("take_side")):
        return False
    award_to = offer.give.award_to
    receiver = award_to.seat if award_to.HasField("seat") else view.seat
    return (
        surplus(view)[receiver] < 0 and not view.players[offer.seat].broken and not has_played(view)
    )


def predict(view: pb.View) -> pb.Move:
    """Expect half of the stones to go round, starting with us, and two more for us."""
    stones = [0] * len(view.players)
    for stone in range((view.settings.stones + 1) // 2):
        stones[(view.seat + stone) % len(stones)] += 1
    stones[view.seat] += 2
    return pb.Move(predict=pb.Predict(stones=stones))


def deal(view: pb.View) -> pb.Move:
    """Keep every card."""
    return pb.Move(deal=pb.Deal(seats=[view.seat] * view.settings.stones))


def challenge(view: pb.View) -> pb.Move:
    """Take a stone from whoever has too many, or else from the middle."""
    extra = surplus(view)
    seat = extra.index(max(extra)) if max(extra) > 0 else None
    return pb.Move(challenge=pb.Challenge(from_seat=seat))


def duel(view: pb.View) -> pb.Move:
    """If a win would let us award the stone, play the cheapest card that takes the lead."""
    for pact in view.offers:  # But first, keep our word.
        if pact.HasField("accepted_by") and pact.accepted_by == view.seat:
            if has_played(view):
                return view.prompt.default_move
            return pb.Move(play=pb.Play(card=view.hand[0], side=pact.ask.take_side.side))
    lead = view.duel.total_for - view.duel.total_against
    if view.seat == view.challenger:
        side, behind = pb.SIDE_FOR, -lead
    elif not view.duel.HasField("defender") or view.duel.defender == view.seat:
        side, behind = pb.SIDE_AGAINST, lead
    else:
        return view.prompt.default_move  # In a duel, that is to pass.
    for card in view.hand:  # Lowest first.
        if 0 <= behind < card.value:
            return pb.Move(play=pb.Play(card=card, side=side))
    return view.prompt.default_move


def award(view: pb.View) -> pb.Move:
    """Give the stone to whoever is furthest below our prediction."""
    extra = surplus(view)
    if view.duel.HasField("from_seat"):
        extra[view.duel.from_seat] -= 1  # It counts for its holder until now.
    return pb.Move(award=pb.Award(seat=extra.index(min(extra))))


def has_played(view: pb.View) -> bool:
    return any(play.seat == view.seat for play in view.duel.plays)


def surplus(view: pb.View) -> list[int]:
    """By seat: the stones held, less those that we predicted."""
    return [player.stones - view.prediction[seat] for seat, player in enumerate(view.players)]
