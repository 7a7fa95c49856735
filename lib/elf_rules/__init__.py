"""The rules of Elf Steine, with no I/O, clock or network. Only the names here are public."""

from elf_rules.game import Game
from elf_rules.record_file import dump_record, parse_record
from elf_rules.refusal import Refusal
from elf_rules.replay import RecordError, replay, verify_record
from elf_rules.scoring import prediction_error

__all__ = [
    "Game",
    "RecordError",
    "Refusal",
    "dump_record",
    "parse_record",
    "prediction_error",
    "replay",
    "verify_record",
]
