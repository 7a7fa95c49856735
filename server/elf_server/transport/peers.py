"""Whose call it is. Every limit goes by the peer: an address and a port, as `ADDRESS:PORT`."""

import re

import grpc

_LOOPBACK = "ipv4:127.0.0.1:", "ipv6:%5B::1%5D:"


def peer_of(context: "grpc.aio.ServicerContext[bytes, bytes]") -> str:
    """A proxy brings all its clients on one connection. One on this machine may say who they are.

    Only the last address is the proxy's word; a client can send any before it.
    """
    peer = context.peer()
    if peer.startswith(_LOOPBACK):
        said = {key: str(value) for key, value in context.invocation_metadata() or ()}
        if address := said.get("x-forwarded-for", "").rpartition(",")[2].strip():
            port = re.fullmatch(r"\d{1,5}", said.get("x-client-port", ""))
            return f"{address[:64]}:{port[0] if port else peer.rpartition(':')[2]}"
    return peer
