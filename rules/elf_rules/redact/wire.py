"""The one piece of protobuf's wire format that is written by hand: a message inside another."""

from collections.abc import Callable

from google.protobuf.message import Message

_SHORT = 512


def nester(message: type[Message], field: str) -> Callable[[bytes], bytes]:
    """Gives a function that makes an encoded message the value of that field."""
    tag = _varint(message.DESCRIPTOR.fields_by_name[field].number << 3 | 2)
    heads = [tag + _varint(length) for length in range(_SHORT)]

    def nest(encoded: bytes) -> bytes:
        length = len(encoded)
        return (heads[length] if length < _SHORT else tag + _varint(length)) + encoded

    return nest


def _varint(number: int) -> bytes:
    """Seven bits to a byte, the lowest first. The top bit says that more follow."""
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
