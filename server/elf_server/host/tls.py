"""Reads the server's certificate and key, and finds what would keep players out."""

import asyncio
import codecs
import socket
import ssl
from pathlib import Path

import grpc

from elf_process.addresses import Address, host_and_port
from elf_process.files import read_small
from elf_server.startup_error import StartupError

_GOOD_KEY = (
    "Make one with RSA of 2048 bits or more, or with the named curve P-256 (in openssl: -newkey ec "
    "-pkeyopt ec_paramgen_curve:prime256v1 -pkeyopt ec_param_enc:named_curve)."
)
UNSERVABLE = (
    "gRPC cannot serve the TLS certificate. It takes no key with explicit curve parameters, no "
    f"rare curve, no Ed448 and no RSA-PSS. {_GOOD_KEY}"
)
_UNUSABLE_KEY = f"has a kind of key that gRPC cannot use, such as Ed25519 or P-521. {_GOOD_KEY}"
_UNLISTED = "does not list {address}. They must be given a name or address that it lists."
# By the words of gRPC's client, which differ between its versions.
_OBJECTIONS = {
    "has expired": "has expired. Make a new one, or set this machine's clock.",
    "not yet valid": "is not valid yet. Wait, or set this machine's clock.",
    "key_usage": "has a keyUsage that lacks digitalSignature. Make a new one.",
    "not in peer certificate": _UNLISTED,
    "hostname verification": _UNLISTED,
    "socket closed": _UNUSABLE_KEY,
    "reset by peer": _UNUSABLE_KEY,
    "handshake_failure": _UNUSABLE_KEY,
}


def load_credentials(certificate: Path, key: Path) -> grpc.ServerCredentials:
    def no_passphrase() -> str:
        raise StartupError(f"{key} has a passphrase. Write a copy without one: openssl pkey.")

    pair = _read(key), _read(certificate)
    try:
        # gRPC would only fail to bind, with no word of why.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, no_passphrase)
    except OSError as error:
        reason = getattr(error, "reason", None) or ""
        if reason.endswith(("TOO_SMALL", "TOO_WEAK")):
            problem = f"The key or the signature of {certificate} is too weak. {_GOOD_KEY}"
        elif reason.endswith(("MISMATCH", "NO_CERTIFICATE_ASSIGNED")):
            problem = f"{key} is not the key of {certificate}. Give the key that it was made with."
        else:
            problem = (
                f"{certificate} and {key} are not a TLS certificate and its key, in that order. "
                "Both must be PEM files, saved as ASCII or UTF-8."
            )
        raise StartupError(problem) from None
    return grpc.ssl_server_credentials([pair])


async def objection_of_clients(certificate: Path, address: Address, port: int) -> str | None:
    """Calls the running server as its invitation says, and tells why that fails.

    That is seldom a reason to stop: another name, a bot in another language or a later hour may
    work. Raises `StartupError` if nothing can.
    """
    trust = grpc.ssl_channel_credentials(_read(certificate))
    direct = [("grpc.enable_http_proxy", 0)]
    async with grpc.aio.secure_channel(host_and_port(address, port), trust, direct) as channel:
        try:
            check = channel.unary_unary("/grpc.health.v1.Health/Check", bytes, bytes)
            await check(b"", timeout=2)
        except grpc.aio.AioRpcError as error:
            details = (error.details() or "").lower()
        else:
            return None
    objection = next((text for words, text in _OBJECTIONS.items() if words in details), None)
    if objection == _UNUSABLE_KEY and not await asyncio.to_thread(_shakes_hands, address, port):
        raise StartupError(f"{certificate} {objection}")
    return objection and f"{certificate} {objection.format(address=address)}"


def _shakes_hands(address: Address, port: int) -> bool:
    """With the most willing client there is. TLS 1.2 takes more kinds of key than 1.3 does."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    try:
        with socket.create_connection((str(address), port), 2) as link, context.wrap_socket(link):
            return True
    except OSError:
        return False


def _read(file: Path) -> bytes:
    try:
        return read_small(file).removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise StartupError(f"Cannot read {file}: {error.strerror}.") from None
