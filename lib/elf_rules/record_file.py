"""A record as the contents of a file: protobuf JSON, however an editor or a mailer saved it."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from google.protobuf.message import Message

from elf import v1 as pb
from elf_rules.replay import RecordError, check_format

Filled = TypeVar("Filled", bound=Message)

# The longest game that the rules allow has some 900,000 moves, and is 100 MB as we write it.
MAX_RECORD_BYTES = 256 * 2**20
_MOST_VALUES = 12_000_000  # Twice what it has. Each takes memory, however short it is.
_SPARE_VALUES, _VALUES_PER_PART = 200_000, 200
_VERSION_KEYS = "format_version", "formatVersion"


def dump_record(record: pb.GameRecord) -> str:
    """The record as JSON with the schema's field names, one move to a line."""
    given = {field.name: value for field, value in record.ListFields() if field.name != "moves"}
    fields = _fields_of(pb.GameRecord(**given))
    del fields["moves"]
    moves = ",\n".join([_move_line(move.SerializeToString()) for move in record.moves])
    order = [name for name in pb.GameRecord.DESCRIPTOR.fields_by_name if name in fields]
    head = "".join(f'  "{name}": {_line(fields[name])},\n' for name in order)
    return f'{{\n{head}  "moves": [\n{moves}\n  ]\n}}\n'


def _fields_of(message: Message) -> dict[str, Any]:
    from google.protobuf import json_format  # Slow to import, and the server never needs it.

    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


@lru_cache(8192)  # Most moves are one of a few thousand.
def _move_line(move: bytes) -> str:
    return f"    {_line(_fields_of(pb.RecordedMove.FromString(move)))}"


def parse_record(data: bytes) -> pb.GameRecord:
    """Reads a record, or raises `RecordError`. Use `verify_record` to check the game in it."""
    if len(data) > MAX_RECORD_BYTES or sum(map(data.count, b",[{")) > _MOST_VALUES:
        raise _too_big()
    try:
        return _fill_record(_read_json(data))
    except MemoryError:
        pass  # Leaving this block frees what was read.
    raise _too_big()


def _fill_record(fields: Any) -> pb.GameRecord:
    if isinstance(fields, dict) and list(fields) == ["record"]:
        fields = fields["record"]  # The answer of GetGame, as grpcurl prints it.
    if not isinstance(fields, dict):
        raise _not_a_record()
    record, known = pb.GameRecord(), dict[int, pb.RecordedMove]()
    # A later format may have changed any other field, so the version comes first.
    for key in fields.keys() & _VERSION_KEYS:
        _fill(record, {key: fields[key]}, key)
    check_format(record.format_version)
    moves = fields.pop("moves") if isinstance(fields.get("moves"), list) else []
    for key in filter(str.isidentifier, fields):
        _fill(record, {key: fields[key]}, key)
    for index, move in enumerate(moves):
        if id(move) not in known:
            known[id(move)] = _fill(pb.RecordedMove(), move, f"moves[{index}]")
        record.moves.append(known[id(move)])
    return record


def _read_json(data: bytes) -> Any:
    encoding = json.detect_encoding(data)
    # Padding, the end mark of DOS, and half a character where the file was cut off.
    text = data.decode(encoding, "replace").rstrip(" \t\r\n\0\x1a\ufffd")
    if not text:
        raise RecordError("empty", "The file is empty.")
    if not any(key in text for key in _VERSION_KEYS):
        raise _not_a_record()
    parts = text.count('"move"') + text.count('"terms"')  # Only moves and offers make it long.
    if sum(map(text.count, ",[{")) > _SPARE_VALUES + _VALUES_PER_PART * parts:
        raise _not_a_record()
    try:
        fields = json.loads(text, object_hook=_sharing())
        data.decode(encoding)
    except json.JSONDecodeError as error:
        if error.pos == len(text) or error.msg.startswith("Unterminated string"):
            raise RecordError("cut_off", "The file is cut off before its end.") from None
        message = f"Line {error.lineno} is not valid JSON. The file must hold only the record."
        raise RecordError("not_json", message, line=error.lineno) from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        message = f"Line {line} is not UTF-8. Open the file in an editor, and save it as UTF-8."
        raise RecordError("bad_encoding", message, line=line) from None
    except (RecursionError, ValueError):
        raise _not_a_record() from None
    return fields


def _sharing() -> Callable[[dict[str, Any]], dict[str, Any]]:
    """Equal objects become one and the same, or a long game would take gigabytes."""
    objects: dict[tuple[object, ...], dict[str, Any]] = {}

    def shared(fields: dict[str, Any]) -> dict[str, Any]:
        # In a list, 1 would equal true. The inner objects are shared already.
        values = [v if type(v) in (str, int) else (id(v),) for v in fields.values()]
        return objects.setdefault((*fields, *values), fields)

    return shared


def _fill(message: Filled, fields: Any, place: str) -> Filled:
    from google.protobuf import json_format

    try:
        return json_format.ParseDict({**fields}, message, ignore_unknown_fields=True)
    except (json_format.ParseError, TypeError, OverflowError, SystemError) as error:
        # Protobuf names the fields that lead to the value, but further in it skips some.
        named = re.findall(r"Failed to parse ([a-z]\w*) field", str(error)[:200])
        problem = ".".join([place, *[name for name in named if name != place][:1]])
        text = f"The record's field {problem} has a value of the wrong kind."
        raise RecordError("bad_field", text, problem=problem) from None


def _too_big() -> RecordError:
    return RecordError("too_big", "The file is larger than the record of the longest game.")


def _not_a_record() -> RecordError:
    return RecordError("not_a_record", "The file is not a game record of Elf Steine.")
