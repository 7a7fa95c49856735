"""The question before quitting a running game."""

from elf_client.pages.menu import Confirmation, Item
from elf_words.language import _


def quit_page(solo: bool, is_saved: bool, has_bots: bool, is_rated: bool) -> Confirmation[bool]:
    """Gives whether the player gives the seat up. Going back means playing on."""
    heading = _("Quit this game?")
    if not is_saved:
        text = [_("Your seat could not be saved, so you cannot come back to this game.")]
        return Confirmation(heading, text, [Item(_("Quit"), "", True)])
    text = [_("The start page will offer to resume this game.")]
    if has_bots and not solo:
        text.append(_("Your bots go with you, and come back with you."))
    waits, stands_in = (
        _("the table waits a while, then the stand-in plays"),
        _("the stand-in plays at once"),
    )
    if is_rated:
        waits, stands_in = (
            _("come back within a minute, or the game is lost"),
            _("the game is lost"),
        )
    items = [
        Item(_("Quit"), _("the game waits for you") if solo else waits, False),
        Item(_("Quit and give up"), _("the game is lost") if solo else stands_in, True),
    ]
    return Confirmation(heading, text, items)
