import pytest

from tests.server.rig import Rig
from tests.server.sandbox import sandbox_in


@pytest.fixture
async def rig(tmp_path):
    rig = Rig(tmp_path / "data")
    await rig.start()
    yield rig
    await rig.stop()
    assert not rig.metrics.refusals["SERVER_FAULT"]


@pytest.fixture
def sandbox(tmp_path):
    with sandbox_in(tmp_path) as sandbox:
        yield sandbox
