"""The one place where a refusal, or a fault, becomes a gRPC status."""

import logging
import traceback
from dataclasses import dataclass

import grpc
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from elf import v1 as pb
from elf_rules import Refusal

log = logging.getLogger(__name__)

# reason.proto numbers the reasons in blocks, one for each status.
_FIRST_REASONS = {
    pb.REASON_MALFORMED_REQUEST: grpc.StatusCode.INVALID_ARGUMENT,
    pb.REASON_NO_SUCH_TABLE: grpc.StatusCode.NOT_FOUND,
    pb.REASON_NAME_TAKEN: grpc.StatusCode.ALREADY_EXISTS,
    pb.REASON_TABLE_FULL: grpc.StatusCode.FAILED_PRECONDITION,
    pb.REASON_UNKNOWN_TOKEN: grpc.StatusCode.UNAUTHENTICATED,
    pb.REASON_PLAYERS_ONLY: grpc.StatusCode.PERMISSION_DENIED,
    pb.REASON_CHAT_TOO_FAST: grpc.StatusCode.RESOURCE_EXHAUSTED,
    pb.REASON_SERVER_STOPPING: grpc.StatusCode.UNAVAILABLE,
    pb.REASON_SERVER_FAULT: grpc.StatusCode.INTERNAL,
    pb.REASON_NO_OFFERS: grpc.StatusCode.FAILED_PRECONDITION,
}


@dataclass
class _Status(grpc.Status):
    code: grpc.StatusCode
    details: str
    trailing_metadata: tuple[tuple[str, str | bytes], ...]


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    # The text of an exception may quote a secret, so neither the client nor the log gets it.
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("a fault in the server: %s\n%s", type(error).__name__, where)
    return Refusal(pb.REASON_SERVER_FAULT, "The server has a fault. Its log says where.")


def reason_name(refusal: Refusal) -> str:
    return pb.Reason.Name(refusal.reason).removeprefix("REASON_")


def status_of(refusal: Refusal) -> grpc.Status:
    code = _FIRST_REASONS[max(first for first in _FIRST_REASONS if first <= refusal.reason)]
    status = status_pb2.Status(code=code.value[0], message=refusal.message)
    status.details.add().Pack(
        error_details_pb2.ErrorInfo(
            reason=reason_name(refusal), domain="elf.v1", metadata=refusal.details
        )
    )
    rich = rpc_status.to_status(status)
    # Few languages can unpack the above without a schema and a library more.
    plain = "elf-reason", reason_name(refusal)
    return _Status(rich.code, rich.details, (*rich.trailing_metadata, plain))
