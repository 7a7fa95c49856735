"""The last name, the last level of bots, and recent hosts."""

from contextlib import suppress

from elf_client.storage.folder import data_folder
from elf_session.files import read_fields, write_fields

RECENT_HOSTS = 5
_FILE = "preferences.json"


def recall(key: str) -> str:
    value = _stored().get(key)
    return value if isinstance(value, str) else ""


def recent_hosts() -> list[str]:
    hosts = _stored().get("hosts")
    return [host for host in hosts if isinstance(host, str)] if isinstance(hosts, list) else []


def remember(key: str, value: str | list[str]) -> None:
    """Preferences are a convenience, so a failure to keep them is not worth a message."""
    with suppress(OSError):
        fields = read_fields(path := data_folder() / _FILE)
        if fields == {} and path.exists():  # Whoever edited it may want it back.
            path.replace(path.with_suffix(".damaged"))
        if fields is not None and fields.get(key) != value:
            write_fields(path, fields | {key: value})


def remember_host(address: str) -> None:
    remember("hosts", list(dict.fromkeys([address, *recent_hosts()]))[:RECENT_HOSTS])


def _stored() -> dict[str, object]:
    with suppress(OSError):
        return read_fields(data_folder() / _FILE) or {}
    return {}
