"""The table in plain mode: sentences, in the order in which one wants to hear them."""

from elf import v1 as pb
from elf_client.questions.question import Question
from elf_client.table.offering import how_to_answer
from elf_client.table.scene import Scene
from elf_client.ui.text import unstyled
from elf_session.likely_offers import offers_to_answer
from elf_words import status
from elf_words.cards import hand_line
from elf_words.house_rules import describe_settings
from elf_words.language import _, ngettext
from elf_words.offers import reputation, round_offers
from elf_words.result import end_reason, ranking, tally, verdict
from elf_words.text import Text, fill, line


def speak_table(scene: Scene) -> list[Text]:
    """All that the full screen would show."""
    view = scene.view
    if view.phase == pb.PHASE_FINISHED:
        return _result(scene)
    if view.phase == pb.PHASE_WAITING and view.rated:
        return [status.waiting_for(view)]
    if view.phase == pb.PHASE_WAITING:
        rules = ". ".join(describe_settings(view.settings, len(view.players)))
        texts: list[Text] = [_("Table {table}.").format(table=view.table), rules + "."]
        texts += [*_players(scene), status.spectators(view), tally(view), *scene.remarks]
    else:
        texts = [_round(view), *_players(scene), *_stakes(scene)]
    return list(filter(None, [*texts, status.waiting_for(view)]))


def speak_question(scene: Scene, question: Question) -> list[Text]:
    view = scene.view
    texts: list[Text] = []
    if not question.follow_up:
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
    sentences = (status.error_now(view), status.time_left(view, scene.age, bool(scene.question)))
    return [
        status.duel_score(view) if view.HasField("duel") else "",
        line(_("Your hand:"), " ", hand_line(view.hand)) if view.hand else "",
        *(f"{text[:1].upper()}{text[1:]}." for text in sentences if text),
        status.end_warning(view),
        *round_offers(view),
        *(how_to_answer(view, offer) for offer in offers_to_answer(view)),
    ]


def _players(scene: Scene) -> list[str]:
    view, lines = scene.view, []
    for seat, player in enumerate(view.players):
        if view.phase == pb.PHASE_WAITING:
            details = [_("ready") if player.ready else _("not ready"), scene.bot_label(player)]
        else:
            stones, cards = player.stones, player.hand_size
            details = [
                ngettext("{count} stone", "{count} stones", stones).format(count=stones),
                ngettext("{count} card", "{count} cards", cards).format(count=cards),
                _("you predicted") + f" {view.prediction[seat]}" if view.prediction else "",
                status.role(view, seat),
                unstyled(reputation(player)),
            ]
        details = list(filter(None, [*details, scene.absence(player).text]))
        lines.append(f"{seat + 1}. {status.player_name(view, seat)}: {', '.join(details)}.")
    return lines


def _result(scene: Scene) -> list[Text]:
    view, result = scene.view, scene.view.result
    held = ", ".join(f"{player.name} {player.stones}" for player in view.players)
    texts = [_("Result") + ":", end_reason(view), _("Stones") + f": {held}."]
    for seat in ranking(scene.view.result):
        texts.append(
            _("{name} predicted {numbers}. Error: {error}.").format(
                name=status.player_name(view, seat),
                numbers=" ".join(map(str, result.predictions[seat].stones)),
                error=result.errors[seat],
            )
        )
    texts += [verdict(view), *scene.remarks, tally(view), scene.rematch, scene.lesson]
    return list(filter(None, texts))
