import html
import json
import re

import pytest

from drivers.friends import default, fight
from drivers.guest import text_of
from elf import v1 as pb
from elf_rules import parse_record, verify_record
from tests.web.test_pages import HOSTILE

BACK_FOR_STONE = pb.Offer(
    ask=pb.Term(take_side={"side": pb.SIDE_FOR}), give=pb.Term(award_to=pb.AwardTo())
)


def cards_in(tab):
    return set(re.findall(r"(?:10|[2-9JQKA])[♣♠♥♦]", json.dumps(tab.messages, ensure_ascii=False)))


def named(hand):
    ranks = {pb.RANK_JACK: "J", pb.RANK_QUEEN: "Q", pb.RANK_KING: "K", pb.RANK_ACE: "A"}
    return {f"{ranks.get(card.rank, card.rank)}{'♣♠♥♦'[card.suit - 1]}" for card in hand}


async def test_each_of_the_five_decisions_is_previewed_and_made_as_chosen(rig):
    ann, bob, _cy = await rig.game(default, round_limit=1)
    assert "Your turn" in ann.title and "only a good guess" in ann.text
    await ann.select(n=[0, 1, 4])
    assert "Yours places 5 of the 11 stones." in ann.text
    await ann.move()
    await ann.move(n=[6, 0, 5])
    await ann.move(choice="middle")
    await ann.turn()
    highest = re.findall(r'name="choice" value="(\d+)-(\d)"', ann.parts["dock"])[-1]
    await ann.move(choice="-".join(highest))
    await ann.turn()
    await ann.select(choice=1)
    assert "Bob would hold 1 stone, and your error would be 4." in ann.text
    await ann.move()

    result = (await bob.until(lambda view: view.HasField("result"))).result
    assert result.predictions[0].stones == [0, 1, 4] and result.stones == [0, 1, 0]
    assert bob.saw("dealt")[0].counts == [6, 0, 5]
    [played] = bob.saw("played")
    assert (str(played.card.rank), str(played.card.suit)) == highest
    await ann.see("You win, with an error of 4.*The shuffle checked out")
    assert "Your turn" not in ann.title
    assert [each for m in ann.messages for each in m.get("stones", [])] == [["middle", 1]]


async def test_a_sighted_deal_gives_each_card_to_its_player(rig):
    ann, bob, _cy = await rig.game(default, sighted_deal=True)
    await ann.move()
    await ann.turn()
    drawn = re.findall(r'aria-label="(\w+[♣♠♥♦])"', ann.parts["dock"])
    await ann.move(n=[0, 1, 1, *[2] * 8])
    assert named((await bob.until(lambda view: view.hand)).hand) == set(drawn[1:3])


async def test_a_late_or_bad_form_makes_no_move(rig):
    ann, bob, _cy = await rig.game(default)
    predicting = {"prompt": ann.prompt, "value": ann.value("move")}
    for typed, taken in ((12, "11"), ("x", "0"), (-1, "0"), ("9" * 5000, "0")):
        await ann.select(n=[1, 2, typed])
        assert ann.numbers == ["1", "2", taken]
    for move in ({"predict": {"stones": [1, 2]}}, {"predict": {"stones": [1, 2, 12]}}, {}):
        told = await ann.do("move", value=pb.Move(**move).SerializeToString().hex())
        assert told == "The rules do not allow that move."
    await ann.move()
    assert "Deal exactly 11 cards." in await ann.move(n=[1, 1, 1])
    assert "Deal yourself at least one." in await ann.move(n=[0, 11, 0])
    await ann.do("move", **predicting)
    await ann.see("Your move came too late. This was played for you: predict 1, 2, 0.")
    assert "too late" in await ann.do("move", game="another", value=ann.value("move"))
    forged = pb.Offer(give={"stay_out": {}}, accepted_by=99).SerializeToString().hex()
    await ann.do("sheet", value=f"offer:{forged}")
    for action in ("offer", "accept", "settings", "rematch", "sheet", "level", "no such thing"):
        await ann.do(action, value="offer:zz", seats="x")
    await ann.do("say", text="still here")
    await bob.until(lambda _view: bob.saw("said"))
    assert bob.saw("dealt") == []


async def test_a_page_holds_only_what_its_viewer_may_know(rig):
    ann, bob, cy = await rig.game()
    screen = await rig.guest().open(rig.table, screen="")
    await bob.move(pb.Move(predict={"stones": [7, 8, 9]}))
    await cy.move()
    await ann.move(n=[1, 1, 1])
    await ann.move()
    await bob.seat.say("between us", ["Cy"])
    await ann.do("say", text="for Bob alone", to="Bob")
    await screen.see("Ann whispers to Bob")
    await screen.see("Ann keeps 4 cards")
    await ann.see("Bob whispers to Cy")
    others = [(await friend.until(lambda view: view.hand)).hand for friend in (bob, cy)]
    assert len(cards_in(ann)) == 4 and not cards_in(ann) & named([*others[0], *others[1]])
    assert cards_in(screen) == set() and len(bob.view.players) == 3
    assert "between us" not in str(ann.messages + screen.messages)
    assert not re.search("Bob alone|you predicted|7 8 9", str(screen.messages))


async def test_names_and_talk_stay_text_everywhere(rig):
    await rig.make_table(round_limit=1)
    ann = await rig.seat("Ann")
    friend = await rig.friend(HOSTILE, fight)
    await rig.friend("Cy", default)
    await friend.seat.say(HOSTILE)
    await ann.do("ready")
    while await ann.turn():
        for sheet in ("offer", "history", "menu", "settings", "invite", "leave", "rules:5"):
            await ann.do("sheet", value=sheet)
        await ann.move()
    pages = [(await ann.guest.get(path)).text for path in ("/", f"/game/{friend.view.game_id}")]
    sent = [part for message in ann.messages for part in message.get("parts", {}).values()]
    assert "<i x" not in "".join([*sent, *ann.log.values(), *pages])
    assert f"{HOSTILE}: {HOSTILE}" in ann.text and HOSTILE in html.unescape(pages[1])


async def test_offers_are_made_answered_and_warned_of(rig):
    ann, bob, cy = await rig.game(default)
    await ann.move()
    await ann.turn()
    await ann.do("sheet", value="offer")
    assert "Back me, and you get the stone." in text_of(ann.parts["sheet"])
    assert await ann.do("offer", value=ann.value("offer", "sheet")) == ""
    [offer] = (await bob.until(lambda view: view.offers)).offers
    assert (offer.seat, offer.to_seat, offer.ask) == (0, 1, BACK_FOR_STONE.ask)

    asking = pb.Offer(to_seat=0, ask={"deal_to": {"cards": 5}}, give={"stay_out": {}})
    number = await cy.seat.make_offer(1, asking)
    await ann.until(lambda: f'data-do="accept" value="{number}"' in ann.parts["dock"])
    await ann.do("accept", value=number)
    await ann.see("Pact: Cy to you")
    await ann.turn()
    assert ann.numbers[2] == "5"
    await ann.select(preset="keep")
    assert "This breaks your pact with Cy." in ann.text and ann.numbers == ["11", "0", "0"]


async def test_staying_out_passes_for_the_whole_duel(rig):
    def all_in(view):
        return next((m for m in view.prompt.choices if m.HasField("play")), default(view))

    ann, bob, _cy = await rig.game(all_in)
    for _decision in ("predict", "deal", "challenge", "open"):
        await ann.move()
    await ann.move(choice="out")
    await bob.until(lambda view: view.phase == pb.PHASE_AWARD)
    assert [each.seat for each in bob.saw("passed")].count(0) > 2


async def test_house_rules_hurry_and_leaving(rig):
    ann = await rig.seat("Ann")
    bob = await rig.friend("Bob")
    assert "From 4 to 31" in await ann.do("settings", stones=99)
    assert await ann.do("settings", stones=13, move_seconds=600) == ""
    await bob.until(lambda view: view.settings == pb.Settings(stones=13, move_seconds=600))
    assert not bob.view.players[1].ready
    await rig.friend("Cy")
    await ann.do("ready")
    await ann.do("hurry")
    await ann.see(r"hurried, \d+ s left")
    await ann.do("leave")
    await bob.until(lambda view: len(view.players) == 2)
    await ann.until(lambda: ann.messages[-1] == {"go": "/"})


async def test_a_guest_has_ten_bots_and_they_leave_with_the_guest(rig):
    await rig.make_table()
    bob = await rig.friend("Bob")
    ann = await rig.seat("Ann")
    told = [await ann.add_bot() for _bot in range(11)]
    assert told == [""] * 10 + ["A guest can have 10 bots."]
    await ann.do("remove_bot", value="Fox")
    await bob.until(lambda view: sum(player.bot for player in view.players) == 9)
    await ann.do("leave")
    await bob.until(lambda view: len(view.players) == 1)


async def test_a_solo_game_has_hints_a_review_a_record_and_a_place_in_the_past_games(rig):
    guest = rig.guest()
    table = (await guest.post("/solo", name="")).url.path.removeprefix("/table/")
    ann = await guest.open(table)
    await ann.do("level", value="easy")
    await ann.do("settings", round_limit=2)
    await ann.do("ready")
    await ann.turn()
    await ann.do("hint")
    assert re.search(rf"Hint: predict {', '.join(ann.numbers)}\. \w+", ann.text)
    await ann.move(n=[11, 11, 11])
    await ann.play_on()
    await ann.see("The shuffle checked out")

    [path] = re.findall(r'href="(/game/[^/"]+)"', ann.parts["dock"])
    record = parse_record((await guest.get(f"{path}/record")).content)
    verify_record(record)
    start = text_of((await guest.get("/")).text)
    assert "place 3 of 3, error 31, against easy bots" in start
    assert "Won against easy bots: 0 of 1" in start
    review = text_of((await guest.get(path)).text)
    assert "player's chance of winning" in review
    assert re.search(r"predict (\w+ 11, ){2}\w+ 11\. Your chance.*Better: predict", review)
    end = await guest.get(path, params={"move": 9999, "seat": 99, "step": ""})
    assert f"{len(record.moves)} / {len(record.moves)}" in end.text


async def test_among_people_there_is_no_hint(rig):
    ann, _bob, _cy = await rig.game()
    await ann.do("hint")
    assert "hint" not in ann.markup.lower()


async def test_bots_moves_come_one_by_one_until_they_are_skipped(rig):
    ann, bob, _cy = await rig.game(fight, bot=True)
    for _decision in ("predict", "deal", "challenge", "open"):
        await ann.move()
    await ann.see("Tap the table to skip ahead.")
    await bob.until(lambda view: len(view.duel.plays) == 3 and view.turn == 0)
    await ann.turn()
    assert "Cy plays" in ann.text and "Play another card, or pass." in ann.text


async def test_the_screen_and_a_latecomer_follow_to_the_rematch(rig):
    ann, bob, cy = await rig.game(default, round_limit=1)
    screen = await rig.guest().open(rig.table, screen="")
    late = await rig.seat("Dee")
    assert "QR code" in screen.markup and not late.prompt
    await ann.play_on()
    await screen.see("Wins this evening: Ann 1")
    await screen.until(lambda: "QR code" in screen.markup)
    await late.see("A seat in the next game is kept for you.")
    await ann.do("say", text="again?")
    await late.see(r"Ann: again\?")
    for friend in (bob, cy):
        await friend.seat.rematch(ready=True)
    for tab in (ann, late):
        await tab.do("rematch")
        await tab.until(lambda tab=tab: 'id="ready"' in tab.markup)
        await tab.do("ready")
    await screen.see("Waiting for the prediction of .*Dee")


@pytest.mark.own_site
async def test_the_first_page_brings_friends_and_the_screen_to_one_table(rig):
    screen = await rig.guest().open("", screen="")
    assert f"{rig.url}/" in screen.text
    await rig.guest().post("/solo")
    await rig.make_table()
    bob = await rig.friend("Bob")
    page = await rig.guest().post("/join", name=" Ann ")
    assert page.url.path == rig.path
    await bob.until(lambda view: [player.name for player in view.players] == ["Bob", "Ann"])
    await screen.see(f"Bob.*Ann.*{rig.path}")
