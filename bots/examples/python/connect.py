"""Opens the channel, with TLS if the environment asks for it, and knows a wrong kind of server."""

import os
import ssl
import sys
from pathlib import Path

import grpc

ADDRESS = os.getenv("ELF_ADDRESS") or "localhost:50051"
CA = os.getenv("ELF_TLS_CA", "")
TLS = CA != "" or os.getenv("ELF_TLS", "") not in ("", "0")
OPTIONS = [
    # Notice a dead link in 15 seconds, and find a server soon after it is back.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.max_reconnect_backoff_ms", 2_000),
    ("grpc.enable_http_proxy", 0),
]


def connect() -> grpc.Channel:
    if not TLS:
        return grpc.insecure_channel(ADDRESS, OPTIONS)
    roots = None
    if CA:
        try:
            ssl.create_default_context(cafile=CA)  # gRPC would take any bytes, and fail later.
            roots = Path(CA).read_bytes()
        except OSError:
            sys.exit(f"{CA}: No certificate can be read there, so set ELF_TLS_CA to a PEM file.")
    return grpc.secure_channel(ADDRESS, grpc.ssl_channel_credentials(roots), OPTIONS)


def advice(error: grpc.RpcError) -> str:
    """What to change, if a failed join looks like the wrong server. gRPC tells only in prose."""

    def says(*phrases: str) -> bool:
        return any(phrase in error.details() for phrase in phrases)

    if says("Hostname Verification", "not in peer certificate"):
        return "Its certificate is for another name, so use that name in ELF_ADDRESS."
    if says("CERTIFICATE_VERIFY_FAILED"):
        return (
            "Its certificate is unknown or expired, so set ELF_TLS_CA to a valid one from its host."
        )
    if error.code().name in ("UNIMPLEMENTED", "UNKNOWN", "INTERNAL") or says(
        "http1.x", "Expected SETTINGS", "ALPN"
    ):
        return "It is no game server, so use the port of elf-server in ELF_ADDRESS."
    if not says("andshake failed", "andshake read", "Socket closed", "reset by peer", "End of TCP"):
        return ""
    if TLS:
        return "It does not answer in TLS, so unset ELF_TLS and ELF_TLS_CA, or check the port."
    return "It hangs up as a TLS server would, so set ELF_TLS=1 or ELF_TLS_CA, or check the port."
