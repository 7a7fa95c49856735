"""A certificate that keeps players out is named when the server starts."""

import codecs
import shutil
import socket
import subprocess
from datetime import datetime

import pytest
import trustme

from tests.server.test_command import command

CURVE = "-newkey ec -pkeyopt ec_paramgen_curve:"


@pytest.fixture
def start(tmp_path):
    """Starts and stops a server with the files `cert` and `key`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]  # With port 0, no failure could look like a taken port.
    flags = f"--port={port}", "--tls-cert=cert", "--tls-key=key", "--until-stdin-closes"
    options = {"cwd": tmp_path, "input": "", "capture_output": True, "text": True, "timeout": 60}
    return lambda: subprocess.run(command(tmp_path / "data", *flags), **options)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize(
    ("key", "statuses", "words"),
    [
        (f"-nodes {CURVE}prime256v1 -pkeyopt ec_param_enc:explicit", {1}, "explicit curve"),
        ("-nodes -newkey ed25519", {0, 1}, "Ed25519"),  # Some versions serve it to Go's clients.
        (f"-nodes {CURVE}secp521r1", {0}, "P-521"),
        ("-nodes -newkey rsa:1024", {1}, "too weak"),
        ("-nodes -newkey rsa:2048 -addext keyUsage=keyCertSign", {0}, "digitalSignature"),
        (f"-passout pass:secret {CURVE}prime256v1", {1}, "has a passphrase"),
    ],
)
@pytest.mark.slow
def test_a_key_that_does_not_work_is_named(tmp_path, start, key, statuses, words):
    make = "openssl req -x509 -subj /CN=e -addext subjectAltName=IP:127.0.0.1 -out cert -keyout key"
    subprocess.run(f"{make} {key}".split(), cwd=tmp_path, check=True, capture_output=True)
    done = start()
    assert done.returncode in statuses
    assert words in done.stderr and "in use" not in done.stderr and "Traceback" not in done.stderr


def issue(folder, name="127.0.0.1", years=(2020, 2999), saved=bytes):
    begin, end = (datetime(year, 1, 1) for year in years)
    issued = trustme.CA().issue_cert(name, not_before=begin, not_after=end)
    (folder / "cert").write_bytes(saved(issued.cert_chain_pems[0].bytes()))
    (folder / "key").write_bytes(saved(issued.private_key_pem.bytes()))


@pytest.mark.parametrize(
    ("flaw", "words"),
    [
        ({"years": (2020, 2021)}, "has expired"),
        ({"years": (2998, 2999)}, "not valid yet"),
        ({"name": "kitchen.local"}, "does not list 127.0.0.1"),
    ],
)
def test_what_may_work_for_others_gets_a_warning(tmp_path, start, flaw, words):
    issue(tmp_path, **flaw)
    done = start()
    assert done.returncode == 0 and words in done.stderr


def test_a_sound_one_gets_no_warning_even_as_notepad_saves_it(tmp_path, start):
    issue(tmp_path, saved=lambda pem: codecs.BOM_UTF8 + pem.replace(b"\n", b"\r\n"))
    done = start()
    assert done.returncode == 0 and "warning" not in done.stderr


def test_another_certificate_s_key_is_named(tmp_path, start):
    issue(tmp_path)
    trustme.CA().private_key_pem.write_to_path(tmp_path / "key")
    assert "key is not the key of cert" in start().stderr
