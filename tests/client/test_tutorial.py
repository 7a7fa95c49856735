from drivers.screens import DOWN, ENTER, client
from elf import v1 as pb
from elf_client.pages.tutorial import SCRIPT, SEED, YOU, perform
from elf_rules import Game
from elf_rules.outlook import own_error


def test_the_script_is_a_legal_game_whose_lessons_are_true():
    game, errors = Game(pb.Settings(first_challenger=YOU), ["you", "fox", "owl"], SEED), {}

    def error():
        view = game.view(YOU)
        return own_error(view, [player.stones for player in view.players]) if view.round else None

    for scripted in SCRIPT:
        assert bool(scripted.lesson) == (scripted.seat == YOU)
        before = error()
        perform(game, scripted)
        errors[scripted.lesson.partition(".")[0]] = before, error()
    view = game.view()
    assert errors["Nobody dared"] == (3, 1)
    assert (view.result.reason, view.result.errors[YOU]) == (pb.END_REASON_DECK_SHORT, 0)
    assert [(player.kept, player.broken) for player in view.players] == [(2, 0), (2, 0), (0, 0)]


async def test_the_learner_may_try_things_out_and_enter_leads_to_a_real_game():
    async with client("--tutorial", "--name", "ann", "--lang", "de") as ann:
        await ann.answer("Willkommen", DOWN + "0" + ENTER)
        await ann.answer("Ist das deine: 2 0 0")
        await ann.see("Diese Lektion braucht: 2 1 0")
        await ann.see("Du gewinnst mit Fehler 0|Eule +bereit", pressing=ENTER)
        await ann.see("Eule +bereit|geheime Vorhersage", pressing=ENTER)
        assert "solo" in ann.text.casefold()
