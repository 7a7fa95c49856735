"""What every Python client needs: connect, join, follow, act, reconnect.

Only the names here are public.
"""

import os

# grpc reads both when it is imported. Its C core would log across a full-screen client, and its own
# resolver does not know .local names.
os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_DNS_RESOLVER", "native")

from elf_sdk.connection import Connection
from elf_sdk.errors import Refused, Unreachable
from elf_sdk.seat import Seat

__all__ = ["Connection", "Refused", "Seat", "Unreachable"]
