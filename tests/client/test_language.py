import ast
import io
import re
from typing import get_args

import pytest
from babel.messages import mofile, pofile

from elf import v1 as pb
from elf_client.options import read_options
from elf_client.ui.commands import COMMANDS, read_command
from elf_rules.replay import RecordProblem
from elf_sdk.errors import ADVICE, Cause
from elf_words.language import CATALOGUES, DOMAIN, system_language, use_language
from elf_words.refusals import RECORD_PROBLEMS, REFUSALS

SOURCE = CATALOGUES / "de" / "LC_MESSAGES" / f"{DOMAIN}.po"


@pytest.fixture(scope="module")
def german():
    with SOURCE.open("rb") as file:
        return pofile.read_po(file)


def sources(pattern):
    root = CATALOGUES.parents[2]
    return [*(root / "clients").rglob(pattern), *(root / "lib").rglob(pattern)]


def texts_in_source():
    """Found apart from the tool that fills the catalogue, which overlooks some places."""
    yield from ((advice, None) for advice in ADVICE.values())
    for path in sources("*.html"):
        for text in re.findall(
            r"""\b(?:_|ngettext)\(\s*("[^"]*"|'[^']*')""", path.read_text("utf-8")
        ):
            yield text[1:-1], None
    for path in sources("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            name = getattr(getattr(call, "func", None), "id", "")
            if name in ("_", "N_", "ngettext", "pgettext") and isinstance(
                call.args[0], ast.Constant
            ):
                first = call.args[0].value
                yield (call.args[1].value, first) if name == "pgettext" else (first, None)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_every_text_has_a_translation_with_the_same_placeholders(german):
    messages = {
        (forms(message.id)[0], message.context): message for message in german if message.id
    }
    assert set(messages) == set(texts_in_source()), "run scripts/translate.py"
    for message in messages.values():
        for english, translated in zip(forms(message.id), forms(message.string), strict=True):
            assert translated, english
            assert not message.fuzzy, english
            placeholders = [set(re.findall(r"\{\w+\}|%\(\w+\)", t)) for t in (english, translated)]
            assert placeholders[0] == placeholders[1], english


def test_the_compiled_catalogue_is_up_to_date(german):
    compiled = io.BytesIO()
    mofile.write_mo(compiled, german)
    compiled.seek(0)
    with SOURCE.with_suffix(".mo").open("rb") as file:
        catalogues = mofile.read_mo(file), mofile.read_mo(compiled)
    committed, fresh = ([(m.id, m.string) for m in each if m.id] for each in catalogues)
    assert committed == fresh, "run scripts/translate.py"


def test_every_refusal_cause_and_problem_has_a_sentence():
    assert set(REFUSALS) == set(pb.Reason.values()) - {0, pb.REASON_OTHERS_READY}
    assert set(ADVICE) == set(get_args(Cause))
    assert set(RECORD_PROBLEMS) == set(get_args(RecordProblem))


@pytest.mark.parametrize("language", ["en", "de"])
def test_each_command_is_known_by_its_own_names(language):
    use_language(language)
    for command in COMMANDS:
        assert read_command(f"{command.typed} x") == read_command(f"/{command.name} x")
        assert read_command(command.typed) == (command, "")


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "de_DE.UTF-8", "LC_ALL": "en_GB.UTF-8"}, "en"),
        ({"LANGUAGE": "fr:de:en"}, "de"),
        ({"LANG": "fr_FR.UTF-8"}, "en"),
        ({"LANG": "C"}, "en"),
    ],
)
def test_the_system_chooses_the_language(monkeypatch, variables, language):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert system_language() == language


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["--help", "--lang", "de"], 0, "diese Hilfe zeigen"),
        (["--lang=de", "--nonsense"], 2, "unbekannte Angaben: --nonsense"),
        (["--lang", "de", "--solo", "--tutorial"], 2, "geht nicht zusammen mit --solo"),
        (["--host", "two words"], 2, "'two words' is not an address"),
        (["--host", "anna:70000"], 2, "port from 1 to 65535"),
        (["--port", "0"], 2, "a port is a number"),
        (["--version"], 0, "elf-client 0."),
    ],
)
def test_help_and_wrong_usage(capsys, arguments, status, text):
    with pytest.raises(SystemExit) as exit:
        read_options(arguments)
    assert exit.value.code == status
    assert text in "".join(capsys.readouterr())
