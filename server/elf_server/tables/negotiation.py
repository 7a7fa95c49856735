"""Offers and answers as changes, and the seats that should hear of each at once."""

from elf import v1 as pb
from elf_rules import offers
from elf_rules.pacts import wording
from elf_server.storage.changes import Answered, Offered
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState


def check_offer(
    table: TableState, member: Member, request: pb.MakeOfferRequest, key: str
) -> tuple[Offered, list[int]]:
    view, offer = table.public_view(), wording(request)
    change = Offered(member.id, offer.SerializeToString().hex(), key)
    offer.seat = table.players.index(member)
    offers.check_offer(view, offer.seat, offer, request.round)
    return change, offers.addressees(view, offer) if offer.HasField("ask") else []


def check_answer(
    table: TableState, member: Member, offer_id: int, accept: bool
) -> tuple[Answered, list[int]] | None:
    """It is None for a resend."""
    offer, seat = offers.find_offer(table.offers, offer_id), table.players.index(member)
    if not offers.check_answer(table.public_view(), seat, offer, accept):
        return None
    return Answered(member.id, offer_id, accept), [] if seat == offer.seat else [offer.seat]
