"""The one place where a fault of the server becomes a refusal."""

import logging
import traceback

from elf import v1 as pb
from elf_rules import Refusal

log = logging.getLogger(__name__)


def as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    # The text of an exception may quote a secret, so neither the client nor the log gets it.
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("a fault in the server: %s\n%s", type(error).__name__, where)
    return Refusal(pb.REASON_SERVER_FAULT, "The server has a fault. Its log says where.")
