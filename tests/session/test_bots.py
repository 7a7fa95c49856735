"""The bots that a person adds, in either client."""

from elf import v1 as pb
from elf_bots.strategies.bargains import BACK, stone_for
from elf_session import intents
from elf_session.tables import STRATEGIES
from tests.session.rig import person


async def play_a_game(someone):
    await intents.set_ready(someone.evening)
    await someone.play_until(lambda: someone.evening.next_table)
    await someone.until(lambda: someone.evening.ending)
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
        for name in ("Badger", "Stag"):  # Both bear grudges, and so leave the numbers be.
            await intents.add_bot(ann.evening, name)
        await play_a_game(ann)
        await play_a_game(ann)
        await intents.set_level(ann.evening, "hard")
        record = await play_a_game(ann)
    said = zip(record.players, record.result.predictions, strict=True)
    assert [each.stones[0] for player, each in said if player.bot] == [2, 2]


async def test_a_bot_introduces_itself_once_and_says_why_it_declines(server):
    async with person(server, settings={"round_limit": 1, "first_challenger": 0}) as ann:
        for name in ("Hare", "Owl"):
            await intents.add_bot(ann.evening, name)
        await intents.set_ready(ann.evening)
        await ann.play_until(lambda: ann.selection and ann.view.phase == pb.PHASE_DEAL)
        offer = pb.Offer(to_seat=1, ask=BACK, give=stone_for(None))
        await intents.make_offer(ann.evening, 1, offer)
        await ann.until(lambda: "Hare: No. That would cost me cards." in ann.log)
        await ann.play_until(lambda: ann.evening.next_table)
        await intents.rematch(ann.evening)
        await ann.until(lambda: ann.view.phase == pb.PHASE_WAITING and len(ann.view.players) == 3)
        await play_a_game(ann)
    assert ann.log.count("Hare: I keep my cards, and I would gladly have yours.") == 1
    assert ann.log.count("Owl: Stand by me, and I stand by you. My allies get cards.") == 1


async def test_a_bot_makes_its_offer_while_the_person_has_the_turn(server):
    settings = {"round_limit": 1, "first_challenger": 2}
    async with person(server, settings=settings) as ann, person(server, "ben") as ben:
        await intents.set_level(ann.evening, "easy")
        await intents.add_bot(ann.evening, "Fox")
        for someone in (ann, ben):
            await intents.set_ready(someone.evening)
        for someone in (ann, ben):
            await someone.until(lambda each=someone: each.selection)
            await someone.confirm()
        await ann.until(lambda: "Fox to you: “Back me, and you get the stone.”" in ann.log)
        assert ann.view.turn == ann.view.seat
