import secrets

import pytest

from drivers.rig import Rig, running_site
from elf_sdk import Connection


@pytest.fixture(scope="session")
def shared_site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def site(request, tmp_path):
    """A test marked `own_site` may kill its processes, and give the server's flags and password."""
    if mark := request.node.get_closest_marker("own_site"):
        with running_site(tmp_path, *mark.args, **mark.kwargs) as own:
            yield own
    else:
        yield request.getfixturevalue("shared_site")


@pytest.fixture
async def rig(site):
    async with (
        Connection(site.server.address, password=site.password) as connection,
        Rig(site, connection, f"t{secrets.token_hex(3)}") as rig,
    ):
        yield rig
    assert "Traceback" not in site.log.read_text()


@pytest.fixture
async def chromium():
    from drivers.browser import launch  # The quick tests do without Playwright.

    async with launch() as browser:
        yield browser
