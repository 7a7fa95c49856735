"""The one place where a refusal becomes a gRPC status."""

from collections.abc import Mapping
from dataclasses import dataclass

import grpc
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from elf import v1 as pb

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


def reason_name(reason: pb.Reason.ValueType) -> str:
    return pb.Reason.Name(reason).removeprefix("REASON_")


def status_of(reason: pb.Reason.ValueType, message: str, details: Mapping[str, str]) -> grpc.Status:
    code = _FIRST_REASONS[max(first for first in _FIRST_REASONS if first <= reason)]
    status = status_pb2.Status(code=code.value[0], message=message)
    status.details.add().Pack(
        error_details_pb2.ErrorInfo(reason=reason_name(reason), domain="elf.v1", metadata=details)
    )
    rich = rpc_status.to_status(status)
    # Few languages can unpack the above without a schema and a library more.
    plain = "elf-reason", reason_name(reason)
    return _Status(rich.code, rich.details, (*rich.trailing_metadata, plain))
