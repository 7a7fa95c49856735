"""OpenSkill ratings, from the order of the errors in each game."""

from collections.abc import Iterable
from statistics import fmean

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from elf_arena.outcome import Outcome


def rate(players: int, outcomes: Iterable[Outcome]) -> list[BradleyTerryFullRating]:
    """A bot that failed comes last. A player with several seats gets the mean of their updates."""
    model = BradleyTerryFull(tau=0)  # A bot's skill does not drift.
    ratings = [model.rating() for _ in range(players)]
    for outcome in outcomes:
        errors = outcome.ranked_errors()
        ranks = [float(sum(other < error for other in errors)) for error in errors]
        teams = [[model.rating(ratings[p].mu, ratings[p].sigma)] for p in outcome.players]
        rated = [team[0] for team in model.rate(teams, ranks=ranks)]
        for player in set(outcome.players):
            own = [new for new, who in zip(rated, outcome.players, strict=True) if who == player]
            ratings[player].mu = fmean([new.mu for new in own])
            ratings[player].sigma = fmean([new.sigma for new in own])
    return ratings
