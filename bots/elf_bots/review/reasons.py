"""Says what a move achieves. The network gives no reasons, so they are read off the position."""

from elf import v1 as pb
from elf_bots.simulator import rules
from elf_bots.simulator.position import NOBODY, Position
from elf_rules.cards import VALUES, read_card
from elf_words.review import Reason, Why


def reason_for(
    position: Position, move: pb.Move, chance: float, instead_of: pb.Move | None = None
) -> Reason:
    """`chance` is that of winning after the move."""
    other = instead_of or pb.Move()
    match move.WhichOneof("kind"):
        case "predict":
            return _prediction(sum(move.predict.stones), instead_of)
        case "deal":
            own = position.table.turn
            kept, usual = list(move.deal.seats).count(own), position.table.n - 2
            usual = list(other.deal.seats).count(own) if instead_of else usual
            return Reason(Why.KEEP_CARDS if kept > usual else Why.SHARE_CARDS)
        case "challenge":
            return _challenge(position, move.challenge, chance)
        case "award":
            return _award(position, move.award.seat, other)
        case "play":
            return _play(position, move.play, other)
    return _pass(position, chance)


def _short(position: Position, seat: int) -> int:
    return position.pairs[position.table.turn][seat].predicted - position.seats[seat].stones


def _prediction(total: int, instead_of: pb.Move | None) -> Reason:
    excess = sum(instead_of.predict.stones) - total if instead_of else 0
    if abs(excess) > 1:
        return Reason(Why.FEWER_STONES if excess > 0 else Why.MORE_STONES, number=total)
    return Reason(Why.EVEN_SPREAD, number=total)


def _challenge(position: Position, challenge: pb.Challenge, chance: float) -> Reason:
    if challenge.HasField("from_seat"):
        seat = challenge.from_seat
        return Reason(Why.TOO_MANY if _short(position, seat) < 0 else Why.SPARE_THE_MIDDLE, seat)
    if position.table.middle == 1 and chance > 0.5:
        return Reason(Why.LAST_STONE)
    missing = sum(max(_short(position, seat), 0) for seat in range(position.table.seats))
    return Reason(Why.STONES_MISSING if missing else Why.HURTS_OTHERS, number=missing)


def _award(position: Position, seat: int, other: pb.Move) -> Reason:
    if other.HasField("award"):
        fits, fitted = (_short(position, each) > 0 for each in (seat, other.award.seat))
        if fits == fitted:
            return Reason(Why.HELPS_OTHERS_LESS, seat)
    return Reason(Why.TOO_FEW if _short(position, seat) > 0 else Why.HURTS_OTHERS, seat)


def _pass(position: Position, chance: float) -> Reason:
    table = position.table
    leader = rules.leader(table)
    if chance > 0.5 and (rules.spare_cards(table) < 0 or table.middle == 0):
        return Reason(Why.END_AHEAD)
    if leader == table.turn:
        return Reason(Why.ALREADY_LEADING)
    wishes = [pair.wants_more for pair in position.pairs[leader]]
    if max(wishes) > 0.6 and _short(position, wishes.index(max(wishes))) > 0:
        return Reason(Why.LEADER_SUITS, leader)
    return Reason(Why.SAVE_CARDS)


def _play(position: Position, play: pb.Play, other: pb.Move) -> Reason:
    table, value = position.table, VALUES[read_card(play.card)]
    is_for, own = play.side == pb.SIDE_FOR, table.turn
    ahead = table.plays > 0 and is_for == (rules.lead(table) > 0)
    turns = table.plays > 0 and not ahead and value >= rules.needed(table)
    party = table.challenger if is_for else own if table.defender == NOBODY else table.defender
    if other.play.side == play.side:
        old = VALUES[read_card(other.play.card)]
        if value < old or not turns or old >= rules.needed(table):
            return Reason(Why.LOW_CARD if value < old else Why.HIGH_CARD)
    if not table.plays:
        return Reason(Why.LOW_CARD if value < 8 else Why.HIGH_CARD)
    if party == own and turns:
        return Reason(Why.TAKE_THE_LEAD)
    if table.middle and table.round < table.round_limit and rules.spare_cards(table) < 0:
        return Reason(Why.PROLONG)
    if party == own:
        return Reason(Why.WIDEN_THE_LEAD if ahead else Why.STAY_IN)
    return Reason(Why.BACK, party)
