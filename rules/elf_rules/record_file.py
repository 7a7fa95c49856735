"""A record as the contents of a file: protobuf JSON, however an editor or a mailer saved it."""

import codecs
import json
from typing import Any

from elf import v1 as pb
from elf_rules.replay import RecordError, check_format

MAX_RECORD_BYTES = 16 * 2**20


def dump_record(record: pb.GameRecord) -> str:
    """The record as JSON with the schema's field names, one move to a line."""
    from google.protobuf import json_format  # Slow to import, and the server never needs it.

    def line(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    fields = json_format.MessageToDict(
        record, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    moves = ",\n".join(f"    {line(move)}" for move in fields.pop("moves"))
    order = [name for name in pb.GameRecord.DESCRIPTOR.fields_by_name if name in fields]
    head = "".join(f'  "{name}": {line(fields[name])},\n' for name in order)
    return f'{{\n{head}  "moves": [\n{moves}\n  ]\n}}\n'


def parse_record(data: bytes) -> pb.GameRecord:
    """Reads a record, or raises `RecordError`. Use `verify_record` to check the game in it."""
    from google.protobuf import json_format

    if len(data) > MAX_RECORD_BYTES:
        raise RecordError("too_big", "The file is larger than 16 MiB, so it is not a game record.")
    fields = _parse_json(_decode(data))
    if isinstance(fields, dict) and list(fields) == ["record"]:
        fields = fields["record"]  # The answer of GetGame, as grpcurl prints it.
    if not isinstance(fields, dict):
        raise RecordError("not_a_record", "The file is JSON, but not a game record.")
    # A later format may have changed any other field, so the version comes first.
    version = str(fields.get("format_version", fields.get("formatVersion"))).removesuffix(".0")
    check_format(int(version[:9]) if version.isdecimal() else 0)
    try:
        return json_format.ParseDict(fields, pb.GameRecord(), ignore_unknown_fields=True)
    except (json_format.ParseError, ValueError, TypeError, OverflowError) as error:
        problem = ascii(str(error).rpartition("field: ")[2][:200])[1:-1]
        message = f"A field of the record has a value of the wrong kind: {problem}"
        raise RecordError("bad_field", message, problem=problem) from None


def _decode(data: bytes) -> str:
    try:
        # Not final: half a character at the end is a file cut off, which the JSON will show.
        return codecs.getincrementaldecoder(json.detect_encoding(data))().decode(data)
    except UnicodeError:
        return data.decode("cp1252", "replace")  # What older Windows editors call ANSI.


def _parse_json(text: str) -> Any:
    text = text.rstrip(" \t\r\n\0\x1a")
    if not text:
        raise RecordError("empty", "The file is empty.")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if not text.lstrip().startswith("{"):
            raise RecordError("not_a_record", "The file is not JSON, so not a record.") from None
        # A cut leaves a string open, or at most a piece of one number, word or escape unread.
        rest = text[error.pos :]
        if error.msg.startswith("Unterminated") or (len(rest) < 7 and "}" not in rest):
            raise RecordError("cut_off", "The file is cut off before its end.") from None
        message = f"The file is damaged: line {error.lineno} is not valid JSON."
        raise RecordError("not_json", message, line=error.lineno) from None
    except (RecursionError, ValueError):
        raise RecordError("not_a_record", "The file is JSON, but not a game record.") from None
