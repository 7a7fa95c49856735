"""The table in plain mode: sentences, in the order in which one wants to hear them."""

from elf import v1 as pb
from elf_client.cards import card_line
from elf_client.house_rules import describe_settings
from elf_client.language import _, ngettext
from elf_client.questions import Question
from elf_client.table import status
from elf_client.table.result import ranking
from elf_client.table.scene import Scene
from elf_client.ui.text import Text, fill, line


def speak_table(scene: Scene) -> list[Text]:
    """All that the full screen would show."""
    view = scene.view
    if view.phase == pb.PHASE_FINISHED:
        return _result(scene)
    if view.phase == pb.PHASE_WAITING:
        rules = ". ".join(
            text for text, _changed in describe_settings(view.settings, len(view.players))
        )
        texts: list[Text] = [_("Table {table}.").format(table=view.table), rules + "."]
        texts += [*_players(scene), status.tally(scene), *scene.remarks]
    else:
        texts = [_round(view), *_players(scene), *_stakes(scene)]
    return [*filter(None, texts), status.waiting_for(view)]


def speak_question(scene: Scene, question: Question) -> list[Text]:
    view = scene.view
    texts: list[Text] = []
    if not question.step:
        if view.phase in (pb.PHASE_DEAL, pb.PHASE_AWARD):
            texts += [_round(view), *_players(scene)]
        texts += _stakes(scene)
    default = fill(_("Default: {move}."), move=question.summary())
    asked = line(_("Your turn"), ". ", question.instruction(), " ", question.how_to_type())
    return [*filter(None, [*texts, scene.lesson]), line(asked, " ", default)]


def _round(view: pb.View) -> str:
    text = _("Round {round}. Stones in the middle: {middle}. Cards in the deck: {deck}.")
    return text.format(round=view.round, middle=view.middle, deck=view.deck_size)


def _stakes(scene: Scene) -> list[Text]:
    view = scene.view
    sentences = (status.error_now(view), status.time_left(scene))
    return [
        status.duel_score(view) if view.HasField("duel") else "",
        line(_("Your hand:"), " ", card_line(view.hand)) if view.hand else "",
        *(f"{text[:1].upper()}{text[1:]}." for text in sentences if text),
        status.end_warning(view),
    ]


def _players(scene: Scene) -> list[str]:
    view, lines = scene.view, []
    for seat, player in enumerate(view.players):
        if view.phase == pb.PHASE_WAITING:
            kind = scene.bot_levels.get(player.name, _("bot") if player.bot else "")
            facts = [_("ready") if player.ready else _("not ready"), kind]
        else:
            facts = [
                ngettext("{count} stone", "{count} stones", player.stones).format(
                    count=player.stones
                ),
                ngettext("{count} card", "{count} cards", player.hand_size).format(
                    count=player.hand_size
                ),
                _("you predicted") + f" {view.prediction[seat]}" if view.prediction else "",
                status.role(view, seat),
            ]
        facts = list(filter(None, [*facts, status.absence(scene, player)]))
        lines.append(f"{seat + 1}. {status.player_name(scene, seat)}: {', '.join(facts)}.")
    return lines


def _result(scene: Scene) -> list[Text]:
    view, result = scene.view, scene.view.result
    held = ", ".join(f"{player.name} {player.stones}" for player in view.players)
    texts = [_("Result") + ":", status.end_reason(view), _("Stones") + f": {held}."]
    for seat in ranking(scene):
        texts.append(
            _("{name} predicted {numbers}. Error: {error}.").format(
                name=status.player_name(scene, seat),
                numbers=" ".join(map(str, result.predictions[seat].stones)),
                error=result.errors[seat],
            )
        )
    texts += [status.verdict(view), *scene.remarks, status.tally(scene), scene.lesson]
    return list(filter(None, texts))
