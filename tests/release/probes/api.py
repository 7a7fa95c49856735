"""Prints the public names as JSON: a callable's parameters, a constant's value, or null."""

import importlib
import inspect
import json

import grpc

from elf import v1 as pb
from elf_rules import RecordError, Refusal, parse_record
from elf_sdk import Refused, Seat, Unreachable

MODULES = "elf_rules", "elf_sdk", "elf_bots", "elf_bots.rl.elf_steine_v0"
PROTOCOLS = "__init__", "__aenter__", "__aexit__", "__call__"


def describe(thing):
    if not inspect.isfunction(thing):
        return None
    return {
        "async": [inspect.iscoroutinefunction(thing), inspect.isasyncgenfunction(thing)],
        "parameters": [
            [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
            for p in inspect.signature(thing).parameters.values()
        ],
    }


names = {}
for module in map(importlib.import_module, MODULES):
    for name in module.__all__:
        thing, path = getattr(module, name), f"{module.__name__}.{name}"
        names[path] = describe(thing)
        if inspect.isclass(thing):
            for member, value in inspect.getmembers(thing):
                if not member.startswith("_") or member in PROTOCOLS:
                    names[f"{path}.{member}"] = describe(value)
            for base in thing.__mro__:
                if base.__module__ == "builtins":
                    names[f"{path} is a {base.__name__}"] = None

try:
    parse_record(b"")
except RecordError as error:
    record_error = error
for thing in (
    record_error,
    Refusal(pb.REASON_ILLEGAL_MOVE, "No."),
    Refused(grpc.StatusCode.NOT_FOUND, pb.REASON_NO_SUCH_TABLE, "No.", {}),
    Unreachable("127.0.0.1:1", "No."),
    Seat(None, "token", "table"),
):
    for name in vars(thing):
        if not name.startswith("_"):
            names[f"{type(thing).__name__}().{name}"] = None

for name, value in vars(pb).items():
    if name[0].isupper() and name != "DESCRIPTOR":
        names[f"elf.v1.{name}"] = value if isinstance(value, int) else None

print(json.dumps(names))
