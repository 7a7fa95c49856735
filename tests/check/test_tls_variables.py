import sys

from elf_bots.outside_bot import OutsideBot


def test_a_bot_under_test_does_not_get_the_users_tls(monkeypatch):
    """Those are for the ladder, and the checker's server is plain."""
    monkeypatch.setenv("ELF_TLS", "1")
    monkeypatch.setenv("ELF_TLS_CA", "cert.pem")
    show = "import os; print([os.getenv(name) or None for name in ('ELF_TLS', 'ELF_TLS_CA')])"
    bot = OutsideBot([sys.executable, "-c", show])
    assert bot.status(wait=60) == 0
    bot.kill()
    assert bot.last_output() == ["[None, None]"]
