"""Each scenario finds its flaw, and no scenario blames a correct bot."""

import sys
from pathlib import Path

import pytest

from elf_check.checker import check
from elf_check.scenarios import SCENARIOS

BOT = [sys.executable, str(Path(__file__).with_name("flawed_bot.py"))]
NAMES = [scenario.name for scenario in SCENARIOS]
SAID = {
    "join": "WRONG_PASSWORD",
    "predict": "Predict 4 numbers",
    "deal": "{deal { seats: [1, 1, 1, 1] }}",
    "challenge": "Seat 0 has no stone",
    "duel": "EMPTY_MOVE",
    "award": "There is no seat 4",
    "exit": "status 3 after the result",
    "first-seat": "exited with status 1 at prompt 1 (predict",
    "last-seat": "There is no seat 4",
    "three-players": "exited with status 1",
    "nine-players": "Predict 9 numbers",
    "house-rules": "Name 7 receivers",
    "clock": "let the clock run out on a prompt to deal",
    "cut-connection": "was cut with its move on the way, it did not answer prompt 5",
    "restart": "After the server crashed",
    "lost-answer": "After its move was applied",
    "expired-prompt": "After its move was delayed",
    "later-version": "not in its schema, it exited",
    "offers": "After an opponent made it an offer, it did not answer",
    "backlog": "no view, it exited",
    "lost-join": "it sent no request_id",
    "back-in-time": "restored from an earlier backup, it exited with status 1",
    "dead-link": "went dead without a sign, it did not answer",
}
# These are judged just as "deal" is, so the quick suite can do without them.
ALIKE = {
    "predict",
    "challenge",
    "duel",
    "award",
    "first-seat",
    "last-seat",
    "three-players",
    "nine-players",
    "house-rules",
}
LONG = {"back-in-time", "dead-link"}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


async def results(command, names, timeout=30):
    chosen = [scenario for scenario in SCENARIOS if scenario.name in names]
    return {result.scenario.name: result async for result in check(command, chosen, timeout)}


@pytest.mark.parametrize("name", [slow(name) if name in ALIKE | LONG else name for name in NAMES])
@pytest.mark.slow
async def test_a_scenario_fails_the_bot_with_its_flaw(name):
    timeout = {"cut-connection": 8, "clock": 20}.get(name, 30)
    result = (await results([*BOT, "watch-prompts", name], [name], timeout))[name]
    assert not result.passed
    assert SAID[name] in result.did
    assert result.expected


@pytest.mark.parametrize(
    "command",
    [
        *(
            pytest.param([*BOT, style], id=style, marks=pytest.mark.slow)
            for style in ("watch", "watch-prompts", "play", "play-prompts", "poll")
        ),
        pytest.param(["elf-bot"], id="elf-bot", marks=pytest.mark.slow),
    ],
)
@pytest.mark.timeout(300)
async def test_a_correct_bot_passes_every_scenario(command):
    found = await results(command, NAMES)
    assert list(found) == NAMES
    assert [result for result in found.values() if not result.passed] == []


@pytest.mark.slow
async def test_a_correct_bot_passes_the_short_scenarios():
    found = await results([*BOT, "watch-prompts"], set(NAMES) - ALIKE - LONG)
    assert [result for result in found.values() if not result.passed] == []


@pytest.mark.parametrize(
    ("style", "flaw", "name", "said"),
    [
        ("play", "award", "award", "Its move {award { seat: 4 }} for prompt"),
        slow("watch", "crash", "deal", "at prompt 5 (deal, round 1)"),
        slow("watch", "hang", "deal", "did not answer prompt 5 (deal, round 1)"),
        slow("play", "cut-connection", "cut-connection", "did not answer prompt 5"),
        slow("play", "restart", "restart", "After the server crashed"),
        slow("watch", "later-event", "later-version", "not in its schema, it exited"),
        slow("watch", "quick-match", "join", "ELF_TABLE is 'plain'"),
        slow("watch", "own-name", "join", "It joined as 'me'"),
        slow("watch", "not-ready", "join", "did not get ready"),
        slow("watch", "no-stream", "join", "opened no stream"),
        slow("watch", "leave", "deal", "left the table before the result"),
        slow("watch", "stay", "exit", "did not exit after the result"),
    ],
)
async def test_the_result_says_what_the_bot_did(style, flaw, name, said):
    result = (await results([*BOT, style, flaw], [name], timeout=8))[name]
    assert not result.passed
    assert said in result.did


async def test_a_flaw_in_the_plain_game_is_reported_once():
    found = await results([*BOT, "watch", "challenge"], NAMES)
    assert [name for name in NAMES if found[name].passed] == ["join", "predict", "deal"]
    assert [name for name in NAMES if found[name].expected] == ["challenge"]
    assert found["restart"].did == "not tried, because challenge failed"
