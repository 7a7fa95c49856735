"""The two ways in which a call fails: the server says no, or it says nothing."""

from typing import Literal, TypeAlias

import grpc

from elf import v1 as pb


class Refused(Exception):
    """The server refused, and nothing has changed. The text is its sentence, in English.

    `reason` and the keys of `details` are listed in reason.proto. A reason that this version does
    not know is REASON_UNSPECIFIED.
    """

    def __init__(
        self,
        code: grpc.StatusCode,
        reason: pb.Reason.ValueType,
        message: str,
        details: dict[str, str],
    ) -> None:
        super().__init__(code, reason, message, details)
        self.code = code
        self.reason = reason
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message


def read_refusal(error: grpc.aio.AioRpcError) -> Refused:
    from google.rpc import error_details_pb2, status_pb2  # Slow to import, and seldom needed.

    info = error_details_pb2.ErrorInfo()
    status = (error.trailing_metadata() or grpc.aio.Metadata()).get("grpc-status-details-bin")
    if isinstance(status, bytes):
        for detail in status_pb2.Status.FromString(status).details:
            detail.Unpack(info)
    reason = dict(pb.Reason.items()).get(f"REASON_{info.reason}", pb.REASON_UNSPECIFIED)
    return Refused(error.code(), reason, error.details() or error.code().name, dict(info.metadata))


Cause: TypeAlias = Literal[
    "unknown_host",
    "no_answer",
    "tls_needed",
    "tls_not_offered",
    "certificate",
    "other_service",
    "lost",
]

ADVICE: dict[Cause, str] = {
    "unknown_host": "No computer has that name. Check the spelling, or use its IP address.",
    "no_answer": "Check that elf-server runs there, that you are on the same network, and that "
    "no firewall blocks the port.",
    "tls_needed": "It hung up at once. If the server uses TLS, add --tls or --tls-ca FILE.",
    "tls_not_offered": "No TLS connection came about. If the server uses no TLS, leave out --tls "
    "and --tls-ca; if it does, its log says what is wrong with its certificate.",
    "certificate": "Its TLS certificate was not accepted. Give the certificate with --tls-ca FILE, "
    "and use a name or IP address that the certificate lists. It must not have expired.",
    "other_service": "Something answers there, but not Elf Steine. Check the port.",
    "lost": "The connection was lost and did not come back. Check the server and the network.",
}


class Unreachable(Exception):
    """The server did not answer in time. The text says what to check; `cause` is its short name."""

    def __init__(self, address: str, cause: Cause) -> None:
        super().__init__(address, cause)
        self.address = address
        self.cause = cause

    def __str__(self) -> str:
        return f"Cannot reach {self.address}. {ADVICE[self.cause]}"


def diagnose(error: grpc.aio.AioRpcError, tls: bool) -> Cause:
    """Why a first contact failed. gRPC tells that only in prose.

    The prose quotes the host, so each phrase has a space or a colon, which no host's name has.
    """
    text = (error.details() or "").lower()

    def mentions(*words: str) -> bool:
        return any(word in text for word in words)

    if error.code() == grpc.StatusCode.UNIMPLEMENTED or mentions(
        "http1.x server", "expected settings"
    ):
        return "other_service"
    if mentions("resolution failed", "errors resolving", "lookup failed"):
        return "unknown_host"
    if tls and mentions(
        ":certificate_verify",
        ":key_usage",
        "verify failed",
        "peer certificate",
        "verification check",
    ):
        return "certificate"
    if mentions(
        "handshake failed", "handshake read", "socket closed", "reset by peer", "end of tcp"
    ):
        return "tls_not_offered" if tls else "tls_needed"
    return "no_answer"
