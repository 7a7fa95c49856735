"""Stands in for `cloudflared tunnel`: its "tunnel" is a TLS port on loopback.

The file $FATE_OF_TUNNEL says how it fares: "refused", "down", or anything else. The key and the
certificate are beside that.
"""

import argparse
import asyncio
import json
import os
import ssl
import sys
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["tunnel"])
parser.add_argument("--no-autoupdate", action="store_true")
for flag in ("--config", "--metrics", "--url"):
    parser.add_argument(flag, required=True)
options, state = parser.parse_args(), Path(os.environ["FATE_OF_TUNNEL"])
assert "TUNNEL_NAME" not in os.environ, "the real one would make a named tunnel"
assert "ingress" not in Path(options.config).read_text(), "the real one would ignore --url"


async def pump(reader, writer):
    with closing(writer), suppress(OSError), state.with_name("traffic").open("ab", 0) as traffic:
        while data := await reader.read(65536):
            traffic.write(data)
            writer.write(data)


async def carry(reader, writer):
    origin = urlsplit(options.url)
    back, forth = await asyncio.open_connection(origin.hostname, origin.port)
    await asyncio.gather(pump(reader, forth), pump(back, writer))


async def main():
    async def metrics(reader, writer):
        path = (await reader.readuntil(b"\r\n\r\n")).split()[1]
        status = 503 if path == b"/ready" and state.read_text() == "down" else 200
        body = {"hostname": hostname} if path == b"/quicktunnel" else {"status": status}
        writer.write(f"HTTP/1.0 {status} \r\n\r\n{json.dumps(body)}".encode())
        writer.close()

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(state.with_name("both.pem"))
    edge = await asyncio.start_server(carry, "127.0.0.1", 0, ssl=tls)
    hostname = f"127.0.0.1:{edge.sockets[0].getsockname()[1]}"
    await (await asyncio.start_server(metrics, *options.metrics.split(":"))).serve_forever()


if state.read_text() == "refused":
    sys.exit("failed to request quick Tunnel")
asyncio.run(main())
