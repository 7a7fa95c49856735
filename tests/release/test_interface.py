"""What programs and scripts were written against is still there. buf holds the schema."""

import json
import re

import pytest

pytestmark = pytest.mark.slow


def takes_every_call(new, old):
    """The old parameters keep their names, kinds, defaults and places. New ones are optional."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return old is None or new == old
    by_place = [p for p in old["parameters"] if p[1].startswith("POSITIONAL")]
    added = [p for p in new["parameters"] if p not in old["parameters"]]
    return (
        new["async"] == old["async"]
        and [p[0] for p in new["parameters"][: len(by_place)]] == [p[0] for p in by_place]
        and all(p in new["parameters"] for p in old["parameters"])
        and all(default or kind.startswith("VAR") for _, kind, default in added)
    )


def test_every_public_name_and_signature_is_kept(old, new):
    released, today = json.loads(old.probe("api")), json.loads(new.probe("api"))
    assert {"elf_rules.Game.apply", "elf_sdk.Seat.follow", "elf.v1.SIDE_FOR"} <= released.keys()
    assert released.keys() - today.keys() == set()
    changed = [name for name in released if not takes_every_call(today[name], released[name])]
    assert {name: today[name] for name in changed} == {name: released[name] for name in changed}


def flags(text):
    """Each flag in a command's help, and whether it takes a value; and the variables it names."""
    options = re.findall(r"^  (?:-\w, )?(--[\w-]+)( \S)?", text, re.MULTILINE)
    return {(flag, bool(value)) for flag, value in options} | set(re.findall(r"ELF_\w+", text))


@pytest.mark.parametrize("command", ["server", "client", "bot", "arena", "check"])
def test_every_flag_is_kept(old, new, command):
    released, today = (flags(version.run(f"elf-{command}", "--help")) for version in (old, new))
    assert ("--version", False) in released
    assert released - today == set()
