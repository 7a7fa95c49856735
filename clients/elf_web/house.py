"""The ladder's house bots. They have a process of their own, so that no page waits for them."""

import asyncio
import os
import sys
from argparse import Namespace
from asyncio.subprocess import DEVNULL, PIPE, create_subprocess_exec

from elf_bots.outside_bot import NO_TLS
from elf_session.errors import Failure

AGAIN_SECONDS = 5
_PYTHON = sys.executable, "-P", "-m"


async def house_key(options: Namespace) -> str:
    flags = ["--house-key", *[f"--data={options.data}"] * bool(options.data)]
    asking = await create_subprocess_exec(
        *_PYTHON, "elf_server", *flags, stdin=DEVNULL, stdout=PIPE, stderr=PIPE
    )
    key, problem = await asking.communicate()
    if asking.returncode:
        raise Failure(problem.decode(errors="replace").strip().removeprefix("elf-server: "))
    return key.decode().strip()


async def keep_playing(options: Namespace, address: str, key: str) -> None:
    flags = [f"--host={address}", "--ladder", "--house", "--until-stdin-closes"]
    flags += ["--tls"] * options.tls + [f"--tls-ca={options.tls_ca}"] * bool(options.tls_ca)
    env = os.environ | NO_TLS | {"ELF_PASSWORD": key}  # Other users can read flags.
    while True:
        bots = await create_subprocess_exec(
            *_PYTHON, "elf_bots", *flags, env=env, stdin=PIPE, stdout=DEVNULL
        )
        try:
            await bots.wait()
        finally:
            await bots.communicate(b"\n")  # This closes its input, and it leaves its games.
        await asyncio.sleep(AGAIN_SECONDS)
