"""ADDRESS TABLE COUNT: ends when so many sit at that table."""

import asyncio
import os
import sys

from elf_sdk import Connection


async def main(address, name, count):
    password = os.environ.get("ELF_PASSWORD", "")
    async with Connection(address, password=password) as server, asyncio.timeout(120):
        while not any(
            table.name == name and len(table.players) == int(count)
            for table in await server.list_tables()
        ):
            await asyncio.sleep(0.05)


asyncio.run(main(*sys.argv[1:]))
