"""The decisions of a game. Each keeps what the player has selected, and turns it into a move."""

from elf import v1 as pb
from elf_client.questions.deal import BlindDeal, SightedDeal
from elf_client.questions.duel import DuelTurn
from elf_client.questions.predict import Predict
from elf_client.questions.question import Question
from elf_client.questions.stone import Award, Challenge
from elf_words.offers import word_keeping_move


def question_for(view: pb.View, last_card: int = 0) -> Question:
    """The question of the view's prompt, with the default move selected, if it breaks no pact."""
    kinds: dict[int, type[Question]] = {
        pb.PHASE_PREDICT: Predict,
        pb.PHASE_DEAL: SightedDeal if view.prompt.drawn else BlindDeal,
        pb.PHASE_CHALLENGE: Challenge,
        pb.PHASE_DUEL: DuelTurn,
        pb.PHASE_AWARD: Award,
    }
    question = kinds[view.phase](view)
    question.select(word_keeping_move(view, last_card))
    return question
