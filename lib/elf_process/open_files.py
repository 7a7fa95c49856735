"""Each connection takes an open file, and macOS allows a process only 256 unless it asks."""

import sys
from contextlib import suppress


def raise_open_file_limit() -> int | None:
    """Gives the limit that holds afterwards, if there is one."""
    if sys.platform == "win32":
        return None
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, and then refuses large values.
    for wanted in (hard, 2**20, 2**17, 2**16, 24_576, 10_240):
        if wanted > soft:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                soft = wanted
                break
    return None if soft == resource.RLIM_INFINITY else soft
