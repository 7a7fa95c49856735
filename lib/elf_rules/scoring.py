"""How wrong a prediction is."""

from collections.abc import Sequence

from elf import v1 as pb


def prediction_error(
    prediction: Sequence[int],
    stones: Sequence[int],
    scoring: pb.Scoring.ValueType = pb.SCORING_ABSOLUTE,
) -> int:
    """The error of a prediction if the seats end with these stones. The lowest error wins."""
    misses = [abs(predicted - held) for predicted, held in zip(prediction, stones, strict=True)]
    if scoring == pb.SCORING_SQUARED:
        return sum(miss * miss for miss in misses)
    if scoring == pb.SCORING_EXACT:
        return sum(miss > 0 for miss in misses)
    return sum(misses)


def winners(result: pb.Result, players: Sequence[pb.Player | pb.RecordedPlayer]) -> list[int]:
    """The result's, unless someone has forfeited a rated game: that loses with any error."""
    if not any(player.forfeit for player in players):
        return list(result.winners)
    errors = {
        seat: error
        for seat, (error, p) in enumerate(zip(result.errors, players, strict=False))
        if not p.forfeit
    }
    return [seat for seat, error in errors.items() if error == min(errors.values())]
