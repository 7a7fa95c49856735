"""The bots that a person adds, in either client."""

from elf import v1 as pb
from elf_session import intents
from elf_session.tables import STRATEGIES
from tests.session.rig import person


async def play_a_game(someone):
    await intents.set_ready(someone.evening)
    await someone.play_until(lambda: someone.evening.next_table)
    record = someone.evening.ending.record
    await intents.rematch(someone.evening)
    await someone.until(
        lambda: (
            someone.view.phase == pb.PHASE_WAITING
            and len(someone.view.players) == len(record.players)
        )
    )
    return record


async def test_bots_recall_the_games_that_they_played_at_another_level(server, monkeypatch):
    monkeypatch.setitem(STRATEGIES, "hard", "tests.bots.specimens:Recalls")
    async with person(server, settings={"round_limit": 1}) as ann:
        for name in ("Fox", "Owl"):
            await intents.add_bot(ann.evening, name)
        await play_a_game(ann)
        await play_a_game(ann)
        await intents.set_level(ann.evening, "hard")
        record = await play_a_game(ann)
    said = zip(record.players, record.result.predictions, strict=True)
    assert [each.stones[0] for player, each in said if player.bot] == [2, 2]
