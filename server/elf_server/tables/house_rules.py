"""Who may change a waiting table's settings."""

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.settings import check_settings, most_players
from elf_server.storage.changes import NewSettings
from elf_server.tables.member import Member
from elf_server.tables.table_state import TableState


def check_change(
    table: TableState, member: Member, request: pb.ChangeSettingsRequest
) -> NewSettings | None:
    """The change that sets them, or None if the table has them already."""
    settings = _merged(table.settings, request) if request.only else request.settings
    check_settings(settings)
    settings.DiscardUnknownFields()
    if settings == table.settings:
        return None
    if table.game is not None:
        message = "The game has started. Change the house rules before the rematch."
        raise Refusal(pb.REASON_GAME_STARTED, message, table=table.name)
    if table.quick_match:
        message = "A quick-match table keeps the usual rules. Make a table of your own."
        raise Refusal(pb.REASON_QUICK_MATCH, message)
    if (seated := len(table.players)) > (most := most_players(settings)):
        message = f"{seated} are seated, and these settings allow {most}. Add seats or stones."
        raise Refusal(pb.REASON_TOO_MANY_SEATED, message, seated=seated, max=most)
    return NewSettings(member.id, settings.SerializeToString().hex())


def _merged(old: pb.Settings, request: pb.ChangeSettingsRequest) -> pb.Settings:
    if not (only := set(request.only)) <= set(pb.Settings.DESCRIPTOR.fields_by_name):
        raise Refusal(pb.REASON_MALFORMED_REQUEST, "`only` must have names of fields of Settings.")
    fields = {field.name: value for field, value in old.ListFields() if field.name not in only}
    fields |= {
        field.name: value for field, value in request.settings.ListFields() if field.name in only
    }
    return pb.Settings(**fields)
