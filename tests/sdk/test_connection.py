import socket

import grpc
import pytest
import trustme

from elf import v1 as pb
from elf_process.server import ChildServer
from elf_sdk import Connection, Refused, Unreachable, link
from elf_sdk.errors import diagnose


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(link, "FIRST_CONTACT_SECONDS", 0.5)


async def cause(address, **options):
    async with Connection(address, **options) as connection:
        with pytest.raises(Unreachable, match=address) as raised:
            await connection.list_tables()
    return raised.value.cause


async def test_a_refusal_has_its_code_reason_sentence_and_details(server):
    async with Connection(server.address) as connection:
        with pytest.raises(Refused, match="no table 'nowhere'") as raised:
            await connection.join("ann", "nowhere")
    refused = raised.value
    assert (refused.code, refused.reason) == (grpc.StatusCode.NOT_FOUND, pb.REASON_NO_SUCH_TABLE)
    assert refused.details == {"table": "nowhere"}


async def test_joining_makes_a_missing_table_and_keeps_one_that_is_there(server, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    async with Connection(server.address) as connection:
        await connection.join("ann", "Küche", create=pb.Settings(seats=4))
        seat = await connection.join("ben", "küche", create=pb.Settings(seats=5))
        (table,) = await connection.list_tables()
    assert (seat.table, table.settings.seats, len(table.players)) == ("Küche", 4, 2)


@pytest.mark.parametrize("listens", [False, True])
async def test_a_closed_or_silent_port_is_named(impatient, listens):
    with socket.create_server(("127.0.0.1", 0)) if listens else socket.socket() as port:
        if not listens:
            port.bind(("127.0.0.1", 0))
        assert await cause(f"127.0.0.1:{port.getsockname()[1]}") == "no_answer"


async def test_another_grpc_service_is_not_taken_for_the_game():
    other = grpc.aio.server()
    port = other.add_insecure_port("127.0.0.1:0")
    await other.start()
    assert await cause(f"127.0.0.1:{port}") == "other_service"
    await other.stop(None)


async def test_tls_works_and_each_way_to_get_it_wrong_is_told(tmp_path, server, monkeypatch):
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    ca, other, cert, key = (tmp_path / name for name in ("ca", "other", "cert", "key"))
    authority.cert_pem.write_to_path(ca)
    trustme.CA().cert_pem.write_to_path(other)
    issued.cert_chain_pems[0].write_to_path(cert)
    issued.private_key_pem.write_to_path(key)
    with ChildServer(tmp_path / "tls", f"--tls-cert={cert}", f"--tls-key={key}") as secure:
        async with Connection(secure.address, tls_ca=ca) as connection:
            assert await connection.create_table("t") == "t"
        assert await cause(secure.address, tls=True) == "certificate"
        assert await cause(secure.address, tls_ca=other) == "certificate"
        assert await cause(f"localhost:{secure.port}", tls_ca=ca) == "certificate"
        monkeypatch.setattr(link, "FIRST_CONTACT_SECONDS", 1)
        assert await cause(secure.address) == "tls_needed"
    assert await cause(server.address, tls_ca=ca) == "tls_not_offered"
    for bad in (key, tmp_path / "missing"):
        with pytest.raises(ValueError, match="certificate"):
            Connection(server.address, tls_ca=bad)


@pytest.mark.parametrize("host", ["dns.local", "lookup", "http1", "certificate", "handshake"])
@pytest.mark.parametrize(
    ("details", "expected"),
    [  # As grpcio 1.76 and 1.86 write them.
        ("UNKNOWN: ipv4:127.0.0.1:1: Peer name {} is not in peer certificate", "certificate"),
        ("UNAUTHENTICATED: Hostname Verification Check failed.", "certificate"),
        ("Ssl handshake failed: OPENSSL_internal:KEY_USAGE_BIT_INCORRECT", "certificate"),
        ("Tls handshake failed: OPENSSL_internal:WRONG_VERSION_NUMBER", "tls_not_offered"),
        ('DNS resolution failed for {0}:1: UNKNOWN: getaddrinfo("{0}:1")', "unknown_host"),
        ("errors resolving {}:1: [field:hostname lookup error:Address lookup", "unknown_host"),
        ("ipv6:[fe80::1%{}]:1: Failed to connect to remote host: Connection refused", "no_answer"),
    ],
)
def test_words_in_the_host_s_name_do_not_change_the_cause(host, details, expected):
    none = grpc.aio.Metadata()
    error = grpc.aio.AioRpcError(grpc.StatusCode.UNAVAILABLE, none, none, details.format(host))
    assert diagnose(error, tls=True) == expected


async def test_a_server_that_stays_away_is_given_up_on(server):
    async with Connection(server.address, patience=0.3) as connection:
        await connection.list_tables()
        server.kill()
        with pytest.raises(Unreachable, match="lost"):
            await connection.list_tables()
