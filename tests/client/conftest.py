import pytest

from elf_client.ui.charset import use_charset
from elf_words.language import use_language


@pytest.fixture(autouse=True)
def english_and_unicode(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LC_CTYPE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm")
    use_language("en")
    use_charset("utf-8", plain=False)
    yield
    use_language("en")
    use_charset("utf-8", plain=False)
