"""What holds for every page: its headers, the brakes, the password, and a sentence for a fault."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from elf import v1 as pb
from elf_sdk import Refused, Unreachable
from elf_session.errors import Mistake
from elf_web.guest_file import GuestFile
from elf_web.web.visit import Visit
from elf_words.language import _
from elf_words.refusals import REFUSALS, explain

LARGEST_FORM = 16_384
ANSWER_SECONDS = 15
HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "connect-src 'self'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}
_MISSING = (
    pb.REASON_NO_SUCH_GAME,
    pb.REASON_NO_SUCH_TABLE,
    pb.REASON_NO_SUCH_ENTRANT,
    pb.REASON_NO_LADDER,
)

Page: TypeAlias = Callable[[Visit, QueryParams], Awaitable[Response]]


class WithHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                is_static = scope["path"].startswith("/static/")
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS | {"cache-control": "no-cache" if is_static else "no-store"})
                # To Safari 15, 'self' is not the site's own WebSocket.
                if re.fullmatch(r"[\w.:\[\]-]+", host := Headers(scope=scope).get("host", "")):
                    headers["content-security-policy"] += f" ws://{host} wss://{host}"
            await send(message)

        await self._app(scope, receive, send_with_headers)


class AfterFlush:
    """No page or message leaves before the guests' file is on the disk, unless it cannot be."""

    def __init__(self, app: ASGIApp, file: GuestFile) -> None:
        self._app, self._file = app, file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_after_flush(message: Message) -> None:
            if not self._file.trouble:
                await self._file.flushed()
            await send(message)

        await self._app(scope, receive, send_after_flush)


def guarded(page: Page, is_public: bool = False) -> Callable[[Request], Awaitable[Response]]:
    """The page gets the fields of the path, the query and the form as one."""

    async def answer(request: Request) -> Response:
        visit = Visit(request)
        if not await visit.site.requests.lets_pass(*visit.asker):
            return too_fast(visit)
        if request.method == "POST" and not visit.is_from_own_page:
            return foreign_form(visit)
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await visit.check_key()
                if not (is_public or visit.is_admitted):
                    return visit.page("password.html", 401, problem="", next="")
                fields = [*request.query_params.multi_items(), *await _form(request)]
                return await page(visit, QueryParams([*fields, *request.path_params.items()]))
        except Mistake as mistake:
            return problem(visit, 400, str(mistake))
        except Refused as refused:
            is_missing = refused.reason in _MISSING
            return problem(visit, 404 if is_missing else 409, explain(refused))
        except (Unreachable, TimeoutError, ClientDisconnect):
            text = _("The game's server does not answer. Try again soon.")
            return visit.page("problem.html", 503, problem=text, retries=True)

    return answer


def problem(visit: Visit, status: int, text: str) -> Response:
    return visit.page("problem.html", status, problem=text, retries=False)


def foreign_form(visit: Visit) -> Response:
    text = _("That form came from another site, so nothing was done.")
    if visit.lost_origin:
        text = _("A proxy hides this site's port. The host must start elf-web with --url {url}.")
    return problem(visit, 403, text.format(url=visit.lost_origin))


def too_fast(visit: Visit) -> Response:
    text = _("That was too much at once. Wait a moment.")
    return visit.page("problem.html", 429, problem=text, retries=True)


async def bad_request(request: Request, error: Exception) -> Response:
    visit = Visit(request)
    if not isinstance(error, HTTPException):
        return problem(visit, 500, _(REFUSALS[pb.REASON_SERVER_FAULT]))
    if error.status_code == 413:
        return problem(visit, 413, _("That is more text than any form takes."))
    return problem(visit, error.status_code, _("There is no such page."))


async def _form(request: Request) -> list[tuple[str, str]]:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_FORM:
            raise HTTPException(413)
    return QueryParams(body.decode(errors="replace")).multi_items()
