import pytest

from elf_sdk.address import parse_address


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("kitchen", "kitchen:50051"),
        ("kitchen.local:7", "kitchen.local:7"),
        (" 192.168.1.5 \n", "192.168.1.5:50051"),
        ("HTTP://192.168.1.5:6000/", "192.168.1.5:6000"),
        ("::1", "[::1]:50051"),
        ("[::1]", "[::1]:50051"),
        ("http://[fe80::1%eth0]:7", "[fe80::1%eth0]:7"),
    ],
)
def test_a_host_is_read_as_people_type_or_paste_it(typed, address):
    assert parse_address(typed) == address


def test_a_port_in_the_host_wins():
    assert (parse_address("a:1", port=2), parse_address("a", port=2)) == ("a:1", "a:2")


@pytest.mark.parametrize("typed", ["", "two words", "a:b", "a:70000", "a:0", "[nope]", "unix:/x"])
def test_anything_else_is_refused(typed):
    with pytest.raises(ValueError, match=r"not a host|no port"):
        parse_address(typed)
