"""Why a browser cannot play. static/check.js finds that out, before a seat is taken."""

from starlette.datastructures import QueryParams

from elf_session.errors import Mistake
from elf_web.drawing import templates
from elf_words.language import N_, _

CAUSES = {
    "script": N_("The page's script did not run. Turn JavaScript on for this site, and reload."),
    "old": N_("This browser is too old. The game needs Safari 15.4, Chrome 108 or Firefox 121."),
    "storage": N_("This browser keeps no cookies or data for this site. Allow that, and reload."),
    "socket": N_(
        "Pages arrive, but the table's live link (a WebSocket) does not. Something on the way "
        "blocks it: try another network or browser, or tell the host."
    ),
}
templates.globals["causes"] = CAUSES


def check_browser(fields: QueryParams) -> None:
    """A form says "script" until the script has found nothing wrong."""
    if cause := CAUSES.get(fields.get("cannot", "")):
        raise Mistake(_(cause))
