import pytest

from elf import v1 as pb
from elf_rules.redact.wire import nester


@pytest.mark.parametrize("length", [0, 1, 125, 126, 508, 509, 16_380, 16_381, 3_000_000])
def test_nesting_by_hand_gives_the_bytes_that_protobuf_gives(length):
    said = pb.Said(text="x" * length)
    assert (
        nester(pb.Event, "said")(said.SerializeToString())
        == pb.Event(said=said).SerializeToString()
    )


def test_a_field_number_above_15_takes_two_bytes():
    assert pb.View.FromString(nester(pb.View, "result")(b"")).HasField("result")
