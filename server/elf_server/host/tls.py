"""Reads the server's certificate and key."""

import ssl
from pathlib import Path

import grpc

from elf_server.startup_error import StartupError


def load_credentials(certificate: Path, key: Path) -> grpc.ServerCredentials:
    try:
        pair = key.read_bytes(), certificate.read_bytes()
    except OSError as error:
        raise StartupError(f"Cannot read {error.filename}: {error.strerror}.") from None
    try:
        # gRPC would only fail to bind, with no word of why.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except OSError:
        raise StartupError(
            f"{certificate} and {key} are not a TLS certificate and its key. Both must be PEM "
            "files, belong together, and have no passphrase."
        ) from None
    return grpc.ssl_server_credentials([pair])
