import asyncio

import pytest

from elf import v1 as pb
from elf_rules import verify_record
from tests.rules.positions import PASS, deal, predict
from tests.server.rig import play_out, predict_all, refused


async def test_a_whole_game_ends_with_a_record_that_checks_out(rig):
    players = await rig.game()
    view = await play_out(players)
    await players[0].watcher.ended
    record = (await rig.call("GetGame", game_id=view.game_id)).record
    verify_record(record)
    assert (record.result, record.table) == (view.result, "t")
    assert [player.name for player in record.players] == ["ann", "ben", "cem"]


async def test_all_players_can_predict_at_once_each_from_the_same_view(rig):
    players = await rig.game(4)
    await asyncio.gather(*(player.answer(predict(1, 2, 3, 4)) for player in players))
    await players[0].until(lambda view: view.phase == pb.PHASE_DEAL)


async def test_a_resent_move_is_ok_and_applies_once_also_after_the_end(rig):
    players = ann, *_ = await rig.game()
    await predict_all(players)
    prompt = await ann.answer()
    await ann.call("Act", prompt_id=prompt.id, move=prompt.default_move)
    await play_out(players)
    await ann.call("Act", prompt_id=prompt.id, move=prompt.default_move)
    assert [dealt.round for dealt in ann.watcher.told("dealt")] == [1, 2, 3, 4, 5]
    other = ann.call("Act", prompt_id=prompt.id, move=deal([0] * 11))
    await refused(other, "FAILED_PRECONDITION", "ALREADY_DECIDED")


async def test_a_resent_card_needs_no_value(rig):
    players = ann, *_ = await rig.game()
    await predict_all(players)
    *_, opening = [await ann.answer() for _ in range(3)]
    opening.default_move.play.card.value = 0
    assert await ann.call("Act", prompt_id=opening.id, move=opening.default_move) is not None


async def test_anothers_prompt_id_tells_nothing_about_their_prediction(rig):
    ann, ben, _ = await rig.game()
    prompt = await ann.answer(predict(1, 2, 3))
    for guess in (predict(1, 2, 3), predict(3, 2, 1)):
        act = ben.call("Act", prompt_id=prompt.id, move=guess)
        await refused(act, "FAILED_PRECONDITION", "NO_SUCH_PROMPT")


@pytest.mark.parametrize(
    ("seat", "prompt", "move", "code", "reason"),
    [
        (0, 4, None, "INVALID_ARGUMENT", "EMPTY_MOVE"),
        (0, 4, PASS, "INVALID_ARGUMENT", "ILLEGAL_MOVE"),
        (0, 4, deal([1] * 11), "INVALID_ARGUMENT", "ILLEGAL_MOVE"),
        (0, 5, deal([0] * 11), "FAILED_PRECONDITION", "NO_SUCH_PROMPT"),
        (1, 4, deal([1] * 11), "FAILED_PRECONDITION", "NO_SUCH_PROMPT"),
        (1, 0, deal([1] * 11), "FAILED_PRECONDITION", "NO_SUCH_PROMPT"),
        (1, -1, deal([1] * 11), "FAILED_PRECONDITION", "NO_SUCH_PROMPT"),
    ],
)
async def test_a_bad_move_is_refused_and_changes_nothing(rig, seat, prompt, move, code, reason):
    players = await rig.game()
    await predict_all(players)
    before = await players[0].look()
    assert before.view.prompt.id == 4
    await refused(players[seat].call("Act", prompt_id=prompt, move=move), code, reason)
    assert (await players[0].look()).responses == before.responses


async def test_there_is_no_move_before_the_start(rig):
    (ann,) = await rig.table(1)
    act = ann.call("Act", prompt_id=1, move=predict(1, 1, 1))
    await refused(act, "FAILED_PRECONDITION", "NO_SUCH_PROMPT")


async def test_a_spectator_may_not_do_what_only_a_player_may(rig):
    await rig.game()
    sam = await rig.join("sam", spectator=True)
    for call in (
        sam.call("Act", prompt_id=1, move=predict(1, 1, 1)),
        sam.call("SetReady", ready=True),
        sam.call("Hurry"),
        sam.call("Say", text="psst", to=["ann"]),
    ):
        await refused(call, "PERMISSION_DENIED", "PLAYERS_ONLY")


async def test_a_token_cannot_be_made_from_another(rig):
    ann, ben, _ = await rig.game()
    game, _, signature = ann.token.split(".")
    for token in ("", "ü", ann.token[:-1], f"{game}.{ben.token.split('.')[1]}.{signature}"):
        await refused(rig.call("Hurry", token=token), "UNAUTHENTICATED", "UNKNOWN_TOKEN")


async def test_bytes_that_are_no_request_are_refused_as_malformed(rig):
    act = rig.channel.unary_unary("/elf.v1.GameService/Act")
    await refused(act(b"\xff\xff\xff"), "INVALID_ARGUMENT", "MALFORMED_REQUEST")
    join = rig.channel.unary_unary("/elf.v1.GameService/JoinTable")
    await refused(join(b"\x12\x02\xff\xfe"), "INVALID_ARGUMENT", "MALFORMED_REQUEST")


async def test_a_fault_shows_its_text_neither_to_the_client_nor_in_the_log(rig, caplog):
    secret = "K" + "♠"

    def find(token):
        raise KeyError(secret)

    rig.registry.find = find
    refusal = await refused(rig.call("Hurry"), "INTERNAL", "SERVER_FAULT")
    assert "KeyError" in caplog.text
    assert secret not in refusal.message + caplog.text
    rig.metrics.refusals.clear()
