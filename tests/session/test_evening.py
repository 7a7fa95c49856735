"""What both clients do, tried with neither."""

import asyncio

import pytest

from elf import v1 as pb
from elf_process.server import ChildServer
from elf_session import intents
from elf_session.errors import Mistake
from elf_words.text import plain
from tests.client.games import friends
from tests.games.proxy import Proxy
from tests.session.rig import person


async def test_what_is_sent_over_a_dying_link_shows_as_on_its_way_and_arrives_once(server):
    async with (
        Proxy(server.port) as proxy,
        friends(server, "bob", "cy") as (bob, _cy),
        person(proxy) as ann,
    ):
        await intents.set_ready(ann.evening)
        await ann.play_until(lambda: ann.view.phase == pb.PHASE_DEAL)
        proxy.lose_answers()
        ann.selection.keep_all()
        sendings = [
            intents.make_offer(ann.evening, 1, pb.Offer(give={"award_to": {"seat": 0}})),
            ann.confirm(),
            intents.say(ann.evening, "hello"),
        ]
        await bob.until(lambda view: view.offers)
        on_its_way = list(map(plain, ann.evening.outbox.on_its_way(0)))
        assert on_its_way == ["your offer", "keep all the cards", "hello"] and not ann.selection
        proxy.cut()
        await asyncio.gather(*sendings)
        await ann.until(lambda: "You: hello" in ann.log)
        done = [line[:8] for line in ann.log if line.startswith(("You to", "Round", "You:"))]
        assert done == ["You to a", "Round 1:", "You: hel"]
        assert len(ann.view.offers) == 1 and ann.view.players[2].hand_size == 11
        assert ann.evening.outbox.on_its_way(0) == []


async def test_a_move_that_the_clock_overtook_says_what_was_played(server):
    async with (
        Proxy(server.port) as proxy,
        friends(server, "bob", "cy", move_seconds=1, round_limit=1) as (bob, _cy),
        person(proxy) as ann,
    ):
        await intents.set_ready(ann.evening)
        await ann.until(lambda: ann.selection)
        proxy.freeze()
        ann.selection.set_numbers([11, 11, 11])
        sending = ann.confirm()
        await bob.until(lambda view: view.round)
        proxy.cut()
        await sending
        played = ", ".join(map(str, ann.view.prediction))
        told = f"Your move came too late. This was played for you: predict {played}."
        assert told in ann.log and told in [news.alert for news in ann.news]


@pytest.mark.parametrize("length", [600, 17_000, 100_000])
async def test_a_line_of_any_length_gets_the_same_refusal(server, length):
    async with person(server) as ann:
        with pytest.raises(Mistake, match="It must have 1 to 500 characters"):
            intents.say(ann.evening, "x" * length)


async def test_two_who_change_the_house_rules_at_once_both_get_their_way(server):
    async with person(server) as ann, person(server, "ben") as ben:
        await asyncio.gather(
            intents.change_rules(ben.evening, pb.Settings(scoring=pb.SCORING_SQUARED), ["scoring"]),
            intents.change_rules(ann.evening, pb.Settings(round_limit=5), ["round_limit"]),
        )
        both = pb.Settings(scoring=pb.SCORING_SQUARED, round_limit=5)
        await ann.until(lambda: ann.view.settings == both)
        await intents.change_rules(ann.evening, pb.Settings(stones=13), ["scoring"])
        await ann.until(lambda: ann.view.settings == pb.Settings(round_limit=5))
        with pytest.raises(Mistake):
            await intents.change_rules(ann.evening, pb.Settings(), ["colour"])


async def test_the_selection_outlasts_an_absence_and_the_log_and_the_bots_a_game(server):
    async with person(server, settings={"round_limit": 1}) as ann:
        for name in ("Fox", "Owl", "Owl"):
            await intents.add_bot(ann.evening, name)
        await intents.set_level(ann.evening, "easy")
        await intents.say(ann.evening, "good luck")
        await intents.set_ready(ann.evening)
        await ann.until(lambda: ann.selection)
        ann.selection.set_numbers([1, 0, 0])
        await ann.go()
        ann.come()
        await ann.until(lambda: ann.evening.stream.linked)
        await ann.play_until(lambda: ann.evening.next_table)
        assert ann.evening.ending.record.result.predictions[0].stones == [1, 0, 0]
        assert [placing.opponents for placing in ann.placings] == ["easy"]
        await intents.say(ann.evening, "again")
        await intents.rematch(ann.evening)
        await ann.until(lambda: ann.view.phase == pb.PHASE_WAITING and len(ann.view.players) == 3)
        assert [line for line in ann.log if line.startswith("You:")] == [
            "You: good luck",
            "You: again",
        ]


async def test_who_slept_through_their_time_sits_down_again_but_not_who_was_hurried_out(tmp_path):
    with ChildServer(tmp_path, "--away-seconds=1") as server:
        async with person(server) as ann, person(server, "ben") as ben:
            await ann.go()
            await ben.until(lambda: len(ben.view.players) == 1)
            ann.come()
            await ben.until(lambda: len(ben.view.players) == 2)
            await intents.hurry(ben.evening)
            await asyncio.wait([ann.following])
            assert ann.following.exception().reason == pb.REASON_SEAT_FREED
