"""The table that an environment was asked for."""

from elf import v1 as pb
from elf_rules import Refusal
from elf_rules.settings import in_force


def settings_for(seats: int | None, settings: pb.Settings | None) -> pb.Settings:
    """The settings in force. Raises ValueError with a sentence if there can be no such table."""
    settings = settings or pb.Settings()
    try:
        settings = in_force(settings, (settings.seats or 4) if seats is None else seats)
    except Refusal as refusal:
        raise ValueError(refusal.message) from None
    settings.no_offers = True  # No action makes or answers one.
    return settings
