"""RECORD...: prints what each viewer gets after each move, as a `WatchResponse` in hex."""

import sys
from pathlib import Path

from elf import v1 as pb
from elf_rules import parse_record, replay

for path in sys.argv[1:]:
    record = parse_record(Path(path).read_bytes())
    told = 0
    for game in replay(record):
        for seat in (None, *range(len(record.players))):
            response = pb.WatchResponse(view=game.view(seat), events=game.events(seat, told))
            print(response.SerializeToString().hex())
        told += len(game.events(None, told))
