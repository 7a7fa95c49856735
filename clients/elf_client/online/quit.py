"""The question before quitting a running game."""

from elf_client.pages.menu import Confirmation, Item
from elf_words.language import _


def quit_page(solo: bool, has_bots: bool) -> Confirmation[bool]:
    """Gives whether the player gives the seat up. Going back means playing on."""
    heading = _("Quit this game?")
    if solo:
        text = [_("This solo game will be lost.")]
        return Confirmation(heading, text, [Item(_("Quit"), "", True)])
    text = [_("Start elf-client with the same host and name, and you are back in this game.")]
    if has_bots:
        text.append(_("Your bots leave with you, and the stand-in plays for them."))
    items = [
        Item(_("Quit"), _("the table waits a while, then the stand-in plays"), False),
        Item(_("Quit and give up"), _("the stand-in plays at once"), True),
    ]
    return Confirmation(heading, text, items)
