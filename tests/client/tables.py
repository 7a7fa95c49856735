"""A table's page with no server behind it."""

from elf_client.online.keeper import FileKeeper
from elf_client.online.page import OnlineGame
from elf_session.evening import Manner
from elf_session.place import Place
from tests.session.stubs import StubConnection

HOST = StubConnection()


def stub_page(seat=None, name="ann"):
    keeper = FileKeeper(Place("kitchen", name, "token"), "", {}, None)
    return OnlineGame(lambda: StubConnection(seat), keeper, Manner(), solo=False)
