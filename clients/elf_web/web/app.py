"""The addresses of the site."""

import mimetypes

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from elf_web.site import Site
from elf_web.web import ladder, moving, pages
from elf_web.web.games import Games
from elf_web.web.guard import AfterFlush, WithHeaders, bad_request, guarded
from elf_web.web.link import link


def make_app(site: Site) -> ASGIApp:
    for kind, suffix in (
        ("text/javascript", ".js"),
        ("text/css", ".css"),
        ("image/svg+xml", ".svg"),
    ):
        mimetypes.add_type(kind, suffix)  # Windows's registry may call them anything.
    games, post = Games(), ["POST"]
    app = Starlette(
        routes=[
            Route("/", guarded(pages.start)),
            Route("/join", guarded(pages.join_friends), methods=post),
            Route("/solo", guarded(pages.play_bots), methods=post),
            Route("/join", guarded(pages.to_start)),
            Route("/solo", guarded(pages.to_start)),
            Route("/move/{code}", guarded(moving.offer_move, is_public=True)),
            Route("/move/{code}", guarded(moving.move, is_public=True), methods=post),
            Route("/new", guarded(pages.new_table)),
            Route("/table/{table:path}", guarded(pages.table)),
            Route("/table/{table:path}", guarded(pages.sit_down), methods=post),
            Route("/screen", guarded(pages.screen)),
            Route("/screen/{table:path}", guarded(pages.screen)),
            Route("/game/{game}", guarded(games.replay)),
            Route("/game/{game}/record", guarded(games.record)),
            Route("/ladder", guarded(ladder.standings)),
            Route("/ladder.csv", guarded(ladder.spreadsheet)),
            Route("/ladder/{name:path}", guarded(ladder.entrant)),
            Route("/rules", guarded(pages.rules, is_public=True)),
            Route("/in", guarded(pages.door, is_public=True)),
            Route("/password", guarded(pages.password, is_public=True), methods=post),
            Route("/language", guarded(pages.language, is_public=True), methods=post),
            WebSocketRoute("/link", link),
            WebSocketRoute("/{path:path}", WebSocket.close),
            Mount("/static/elf", StaticFiles(packages=[("elf_html", "static")])),
            Mount("/static", StaticFiles(packages=[("elf_web", "static")])),
        ],
        exception_handlers={HTTPException: bad_request, Exception: bad_request},
    )
    app.state.site = site
    return AfterFlush(WithHeaders(GZipMiddleware(app, compresslevel=5)), site.guests.file)
