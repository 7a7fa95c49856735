from elf import v1 as pb
from elf_client.pages.tutorial import SCRIPT, SEED, YOU
from elf_rules import Game
from tests.client.screens import DOWN, ENTER, ESC, client


def test_the_script_is_a_legal_game_that_the_learner_wins_by_hoarding():
    game = Game(pb.Settings(first_challenger=YOU), ["you", "fox", "owl"], SEED)
    for scripted in SCRIPT:
        assert bool(scripted.lesson) == (scripted.seat == YOU)
        game.apply(scripted.seat, scripted.move)
    assert game.view().result.reason == pb.END_REASON_DECK_SHORT
    assert game.view().result.winners == [YOU]
    assert any(e.awarded.HasField("from_seat") and e.awarded.seat != YOU for e in game.events())


async def test_the_learner_may_try_things_out_and_enter_leads_to_the_end():
    async with client("--tutorial", "--name", "ann", "--lang", "de") as ann:
        await ann.answer("Willkommen", DOWN + "0" + ENTER)
        await ann.answer("Ist das deine: 2 0 1")
        await ann.answer("In jeder Runde", "k" + ENTER)
        await ann.see("Diese Lektion braucht: 7 2 2")
        await ann.see("Mit Esc geht es zur Startseite", pressing=ENTER)
        await ann.answer("Du gewinnst mit Fehler 0", ESC)
        await ann.see("Gegen Bots spielen")
