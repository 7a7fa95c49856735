import pytest

from tests.ladder.rig import NAMES, LadderRig


@pytest.fixture
async def rig(tmp_path):
    rig = LadderRig(tmp_path / "data")
    await rig.open()
    rig.keys = rig.invite(*NAMES)
    yield rig
    await rig.stop()
    assert not rig.metrics.refusals["SERVER_FAULT"]
