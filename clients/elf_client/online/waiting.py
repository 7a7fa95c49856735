"""What a player can do at a waiting table: take readiness back, have bots, and change the rules."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from elf import v1 as pb
from elf_client.errors import Back
from elf_client.pages.house_rules import HouseRules
from elf_client.storage.preferences import remember
from elf_client.ui.page import Handlers, Page
from elf_session import intents
from elf_session.evening import Evening
from elf_session.tables import STRATEGIES
from elf_words.house_rules import SETTINGS
from elf_words.language import _


def waiting_handlers(page: Page[Any], evening: Evening) -> Handlers:
    def add_bot(_argument: str) -> None:
        page.see_to(intents.add_bot(evening, evening.bots.next_name(evening.sitting.latest)))

    def set_level(typed: str) -> None:
        """With no level's name, it goes on to the next."""
        levels = list(STRATEGIES)
        named = (level for level in levels if typed.casefold() == _(level))
        following = levels[(levels.index(evening.place.level) + 1) % len(levels)]
        page.see_to(intents.set_level(evening, next(named, typed.casefold() or following)))
        remember("level", evening.place.level)

    handlers: Handlers = {"bot": add_bot}
    handlers["rules"] = lambda _argument: page.start(_change_rules(page, evening))
    if bots := list(evening.place.bots):
        handlers["unbot"] = lambda _argument: page.see_to(intents.remove_bot(evening, bots[-1]))
        handlers["level"] = set_level
    if evening.is_ready:
        handlers["unready"] = lambda _argument: page.see_to(intents.set_ready(evening, False))
    return handlers


async def _change_rules(page: Page[Any], evening: Evening) -> None:
    view = evening.sitting.latest

    async def change(settings: pb.Settings) -> None:
        changed = [each.field for each in SETTINGS if each.get(settings) != each.get(view.settings)]
        await intents.change_rules(evening, deepcopy(settings), changed)

    with suppress(Back):
        form = HouseRules(view.table, deepcopy(view.settings), _("change the rules"), change)
        await page.terminal.show(form)
