"""The address by which guests come, as the host types it and as a browser then names it."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}


def parse_url(text: str) -> str:
    """Gives the origin, with no slash at its end. A bare name means HTTPS. Raises ValueError."""
    text = text.strip()
    with suppress(ValueError):
        url = urlsplit(text if "://" in text else f"https://{text}")
        host = (url.hostname or "").encode("idna").decode()
        is_whole_site = url.path in ("", "/") and not (url.query or url.fragment or url.username)
        if url.scheme in _USUAL_PORTS and re.fullmatch(r"[\w.:-]{1,253}", host) and is_whole_site:
            port = "" if url.port in (None, _USUAL_PORTS[url.scheme]) else f":{url.port}"
            return f"{url.scheme}://{f'[{host}]' if ':' in host else host}{port}"
    form = "https://NAME or https://NAME:PORT, with no path"
    raise ValueError(f"{text[:100]!r} is not of the form {form}")
