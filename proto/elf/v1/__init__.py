"""Every message and enum value of the schema: `from elf import v1 as pb`, then `pb.Move`.

The gRPC stub is in `elf.v1.service_pb2_grpc`, so that importing messages does not load grpc.
"""

from elf.v1.event_pb2 import *  # noqa: F403
from elf.v1.game_pb2 import *  # noqa: F403
from elf.v1.reason_pb2 import *  # noqa: F403
from elf.v1.service_pb2 import *  # noqa: F403
