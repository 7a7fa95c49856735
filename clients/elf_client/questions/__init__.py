"""The decisions of a game: how each shows its `Selection`, and how keys and lines change it."""

from elf import v1 as pb
from elf_client.questions.deal import BlindDeal, SightedDeal
from elf_client.questions.duel import DuelTurn
from elf_client.questions.predict import Predict
from elf_client.questions.question import Question
from elf_client.questions.stone import Award, Challenge
from elf_session.selection import Selection


def question_for(selection: Selection) -> Question:
    kinds: dict[int, type[Question]] = {
        pb.PHASE_PREDICT: Predict,
        pb.PHASE_DEAL: SightedDeal if selection.view.prompt.drawn else BlindDeal,
        pb.PHASE_CHALLENGE: Challenge,
        pb.PHASE_DUEL: DuelTurn,
        pb.PHASE_AWARD: Award,
    }
    return kinds[selection.view.phase](selection)
