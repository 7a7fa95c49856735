import pytest

from tests.server.rig import Rig


@pytest.fixture
async def rig(tmp_path):
    rig = Rig(tmp_path / "data")
    await rig.start()
    yield rig
    await rig.stop()
    assert not rig.metrics.refusals["SERVER_FAULT"]
