"""A record as the contents of a file: protobuf JSON, however an editor or a mailer saved it."""

import codecs
import json
from functools import cache
from typing import Any, TypeVar

from google.protobuf.message import Message

from elf import v1 as pb
from elf_rules.replay import RecordError, check_format

Filled = TypeVar("Filled", bound=Message)

# The longest game that the rules allow has some 900,000 moves, and is 100 MB as we write it.
MAX_RECORD_BYTES = 256 * 2**20
_MOST_VALUES = 12_000_000  # Twice what it has. Each takes memory, however short it is.


def dump_record(record: pb.GameRecord) -> str:
    """The record as JSON with the schema's field names, one move to a line."""
    from google.protobuf import json_format  # Slow to import, and the server never needs it.

    def fields_of(message: Message) -> dict[str, Any]:
        return json_format.MessageToDict(
            message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )

    def line(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    @cache  # Most moves are one of a few thousand.
    def move_line(move: bytes) -> str:
        return f"    {line(fields_of(pb.RecordedMove.FromString(move)))}"

    given = {field.name: value for field, value in record.ListFields() if field.name != "moves"}
    fields = fields_of(pb.GameRecord(**given))
    del fields["moves"]
    # What came later than the format is left out unless it is used.
    for part, name in (fields, "offers"), (fields.get("settings", {}), "no_offers"):
        if not part.get(name):
            part.pop(name, None)
    moves = ",\n".join([move_line(move.SerializeToString()) for move in record.moves])
    order = [name for name in pb.GameRecord.DESCRIPTOR.fields_by_name if name in fields]
    head = "".join(f'  "{name}": {line(fields[name])},\n' for name in order)
    return f'{{\n{head}  "moves": [\n{moves}\n  ]\n}}\n'


def parse_record(data: bytes) -> pb.GameRecord:
    """Reads a record, or raises `RecordError`. Use `verify_record` to check the game in it."""
    if len(data) > MAX_RECORD_BYTES or sum(map(data.count, b",[{")) > _MOST_VALUES:
        raise RecordError("too_big", "The file is larger than the record of the longest game.")
    fields = _parse_json(_decode(data))
    if isinstance(fields, dict) and list(fields) == ["record"]:
        fields = fields["record"]  # The answer of GetGame, as grpcurl prints it.
    if not isinstance(fields, dict):
        raise RecordError("not_a_record", "The file is JSON, but not a game record.")
    # A later format may have changed any other field, so the version comes first.
    version = {key: fields[key] for key in ("format_version", "formatVersion") if key in fields}
    check_format(_fill(pb.GameRecord(), version).format_version)
    moves = fields.pop("moves") if isinstance(fields.get("moves"), list) else []
    record, known = _fill(pb.GameRecord(), fields), dict[int, pb.RecordedMove]()
    for index, move in enumerate(moves):
        if id(move) not in known:
            known[id(move)] = _fill(pb.RecordedMove(), move, f"moves[{index}]")
        record.moves.append(known[id(move)])
    return record


def _decode(data: bytes) -> str:
    encoding = json.detect_encoding(data)
    try:
        # Not final: half a character at the end is a file cut off, which the JSON will show.
        return codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        if "{" not in before[:1000]:
            raise RecordError("not_a_record", "The file is not JSON, so not a record.") from None
        line = before.count("\n") + 1
        message = f"Line {line} is not UTF-8. Open the file in an editor, and save it as UTF-8."
        raise RecordError("bad_encoding", message, line=line) from None


def _parse_json(text: str) -> Any:
    """Equal objects become one and the same, or a long game would take gigabytes."""
    objects: dict[tuple[object, ...], dict[str, Any]] = {}

    def shared(fields: dict[str, Any]) -> dict[str, Any]:
        # In a list, 1 would equal true. The inner objects are shared already.
        values = [v if type(v) in (str, int) else (id(v),) for v in fields.values()]
        return objects.setdefault((*fields, *values), fields)

    text = text.rstrip("\0\x1a")
    if not text or text.isspace():
        raise RecordError("empty", "The file is empty.")
    try:
        return json.loads(text, object_hook=shared)
    except json.JSONDecodeError as error:
        raise _explain(error, text.rstrip()) from None
    except (RecursionError, ValueError):
        raise RecordError("not_a_record", "The file is JSON, but not a game record.") from None


def _explain(error: json.JSONDecodeError, text: str) -> RecordError:
    is_inside = text.lstrip().startswith("{") and error.msg != "Extra data"
    if not (is_inside or "format_version" in text or "formatVersion" in text):
        return RecordError("not_a_record", "The file is not JSON, so not a record.")
    # A cut leaves a string open, or at most a piece of one number, word or escape unread.
    rest = text[error.pos : error.pos + 7]
    if is_inside and (error.msg.startswith("Unterminated") or (len(rest) < 7 and "}" not in rest)):
        return RecordError("cut_off", "The file is cut off before its end.")
    message = f"Line {error.lineno} is not valid JSON. The file must hold only the record."
    return RecordError("not_json", message, line=error.lineno)


def _fill(message: Filled, fields: object, path: str = "") -> Filled:
    if not _takes(message, fields):
        problem = _wrong_field(type(message), fields, path).lstrip(".")
        text = f"The record's field {problem} has a value of the wrong kind."
        raise RecordError("bad_field", text, problem=problem)
    return message


def _takes(message: Message, fields: object) -> bool:
    from google.protobuf import json_format

    try:
        if isinstance(fields, dict):
            json_format.ParseDict(fields, message, ignore_unknown_fields=True)
    except (json_format.ParseError, ValueError, TypeError, OverflowError):
        return False
    return isinstance(fields, dict)


def _wrong_field(kind: type[Message], fields: object, path: str) -> str:
    """The path of the innermost field that is refused. Protobuf says that only in its own prose."""
    for key, value in fields.items() if isinstance(fields, dict) else ():
        field = next((f for f in kind.DESCRIPTOR.fields if key in (f.name, f.json_name)), None)
        if field and not _takes(kind(), {key: value}):
            path, inner = f"{path}.{key}", getattr(kind(), field.name)
            if isinstance(value, list) and hasattr(inner, "add"):
                index = next(i for i, each in enumerate(value) if not _takes(inner.add(), each))
                return _wrong_field(type(inner[0]), value[index], f"{path}[{index}]")
            return _wrong_field(type(inner), value, path) if isinstance(inner, Message) else path
    return path
