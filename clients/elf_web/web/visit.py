"""Who is asking: their key, their language, their address, and whether they may come in."""

import hmac
import re
import secrets
from contextlib import suppress
from functools import cached_property
from ipaddress import ip_address
from typing import Any

from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response

from elf_sdk import Connection
from elf_web.drawing import draw
from elf_web.guest_file import KEPT_SECONDS
from elf_web.guests import Guest
from elf_web.site import Site
from elf_words.language import LANGUAGES, use_language

LANGUAGE_COOKIE = "elf-language"


class Visit:
    """Making one sets the language of the task."""

    def __init__(self, request: HTTPConnection) -> None:
        self.site: Site = request.app.state.site
        self.address = request.client.host if request.client else ""
        self.language = _language(request)
        use_language(self.language)
        self._request = request
        self._is_secure = request.scope["scheme"] in ("https", "wss")
        # A browser sends a cookie to every port of a host.
        self._cookie = f"elf-guest-{request.scope['server'][1]}"
        key = request.cookies.get(self._cookie, "")
        self.has_key = has_key = bool(re.fullmatch(r"[0-9a-f]{64}", key))
        self._key = key if has_key else secrets.token_hex(32)
        self.asker = self._key, self.address  # For the brakes.
        self._ladder_cookie = f"elf-key-{request.scope['server'][1]}"
        self.ladder_key = request.cookies.get(self._ladder_cookie, "")
        self.entrant = ""  # Whose key that is, once it has been checked.

    async def check_key(self) -> None:
        if self.site.has_ladder:
            self.entrant = await self.site.entrants.name_of(self.ladder_key)

    def connect(self) -> Connection:
        """With their key, which lets an entrant sit under their own name."""
        return self.site.connect(password=self.ladder_key) if self.entrant else self.site.connect()

    @cached_property
    def guest(self) -> Guest:
        return self.site.guests.find(self._key)

    @property
    def link(self) -> str:
        """Friends come the way that this guest came, unless that leads to their own phone."""
        host = self._request.url.hostname or "localhost"
        with suppress(ValueError):
            host = "localhost" if ip_address(host).is_loopback else host
        if self.site.door.is_public or host == "localhost" or len(self._request.url.netloc) > 260:
            return self.site.door.link
        return f"{'https' if self._is_secure else 'http'}://{self._request.url.netloc}"

    @property
    def is_from_own_page(self) -> bool:
        """A browser names the origin of every form and socket, and no page can forge that."""
        headers = self._request.headers
        origin = headers.get("origin")
        if origin is None or (self.site.door.is_public and origin == self.site.door.url):
            return True
        return origin.partition("://")[2] == headers.get("host")

    @property
    def lost_origin(self) -> str:
        """The page's origin, if a proxy seems to have dropped its port on the way here."""
        origin, host = (self._request.headers.get(name, "") for name in ("origin", "host"))
        return origin if re.fullmatch(rf"https?://{re.escape(host)}:\d+", origin) else ""

    @property
    def is_admitted(self) -> bool:
        secret = self.site.door.password or self.site.door.key
        return not secret or bool(self.entrant) or self.guest.admission == self._proof(secret)

    def knows(self, secret: str, given: str) -> bool:
        """A phone's keyboard may have added a space."""
        proofs = map(self._proof, (given, given.strip()))
        return bool(secret) and any(hmac.compare_digest(p, self._proof(secret)) for p in proofs)

    def admit(self) -> None:
        self.guest.admission = self._proof(self.site.door.password or self.site.door.key)
        self.site.guests.save(self.guest)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        path = self._request.scope["raw_path"].decode("latin-1")
        query = self._request.scope["query_string"].decode("latin-1")
        here = f"{path}?{query}" if query else path
        if self._request.scope["method"] == "POST" and not path.startswith("/table/"):
            here = values.get("next") or "/"  # A form's address is no page to come back to.
        values["is_reloadable"] = self._request.scope["method"] == "GET"
        values["has_ladder"], values["entrant"] = self.site.has_ladder, self.entrant
        values["has_password"] = bool(self.site.door.password)
        text = draw(template, language=self.language, here=here, guest=self.guest, **values)
        if template == "problem.html":  # Another site may have asked, and so without the cookie.
            return HTMLResponse(text, status)
        return self._with_key(HTMLResponse(text, status))

    def redirect(self, path: str) -> Response:
        """Only ever to a page of this site."""
        is_own = re.fullmatch(r"/(?![/\\])[!-~]*", path)
        return self._with_key(RedirectResponse(path if is_own else "/", 303))

    def _with_key(self, response: Response) -> Response:
        # Lax, because a guest comes from a camera or a chat, and Strict would then hide the key.
        cookies = {
            self._cookie: self._key,
            self._ladder_cookie: self.ladder_key * bool(self.entrant),
        }
        for name, value in cookies.items():
            if value:
                response.set_cookie(
                    name, value, KEPT_SECONDS, httponly=True, secure=self._is_secure
                )
        return response

    def _proof(self, password: str) -> str:
        return hmac.new(self._key.encode(), password.encode(errors="replace"), "sha256").hexdigest()


def _language(request: HTTPConnection) -> str:
    """Browsers list languages in the order of their user's liking."""
    wanted = [request.cookies.get(LANGUAGE_COOKIE, "")]
    wanted += request.headers.get("accept-language", "").lower().split(",")
    return next((code for each in wanted if (code := each.strip()[:2]) in LANGUAGES), "en")
