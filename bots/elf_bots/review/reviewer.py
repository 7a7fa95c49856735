"""Where a game was lost, and what the expert would do now.

Each decision is judged from the views and events of its own seat, never from the record's secrets.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, takewhile, zip_longest

from elf import v1 as pb
from elf_bots.network.files import trained
from elf_bots.network.judge import after, win_chances
from elf_bots.network.player import likely_moves
from elf_bots.review.findings import Advice, MoveChance, Review, Verdict
from elf_bots.review.reasons import reason_for
from elf_bots.simulator.draft import Draft
from elf_bots.simulator.notebook import Notebook
from elf_rules import prediction_error, replay
from elf_rules.cards import VALUES, read_card
from elf_rules.offers import duties, goes_against

_CANDIDATES = 3
_UNLIKELY = 0.1  # The judge errs by some points. So it compares only moves that the expert makes.
_WORTH_TELLING = 0.02
_COSTLIEST = 3


def review_game(record: pb.GameRecord, seats: Iterable[int] | None = None) -> Review:
    """Judges the decisions of these seats, or of all. Raises `RecordError`."""
    review = Review([], {}, {})
    for _ in reviewing(record, review, seats):
        pass
    return review


def reviewing(
    record: pb.GameRecord, review: Review, seats: Iterable[int] | None = None
) -> Iterator[None]:
    """Fills in an empty review, and yields after each move, for a caller that must stay awake."""
    judged = set(range(len(record.players)) if seats is None else seats)
    review.costliest.update((seat, []) for seat in judged)
    notebook, read, games = Notebook(), 0, replay(record)
    game = next(games)
    for number, made in enumerate(record.moves, 1):
        for event in game.events(after=read):
            notebook.add(event)
            read = event.number
        view = game.view(made.seat if made.seat in game.waiting_for() else None)
        next(games)  # Only a legal move can be judged.
        [chance] = win_chances([notebook.position(view)], made.seat)
        review.moves.append(MoveChance(made.seat, chance))
        if made.seat in judged:
            _keep(review, _judge(number, Draft(notebook, view), made.move, record.result.stones))
        yield
    next(games, None)  # It checks the result.


def advise(view: pb.View, events: Iterable[pb.Event]) -> Advice:
    """The expert's likeliest answer to the view's prompt, of those that keep the player's word."""
    notebook = Notebook()
    for event in events:
        notebook.add(event)
    move = _hint(draft := Draft(notebook, view))
    [chance] = win_chances([after(draft.position(), view, move)], view.seat)
    return Advice(move, chance, reason_for(draft.position(), move, chance))


def _hint(draft: Draft) -> pb.Move:
    terms = [term for _, term in duties(draft.view, draft.view.seat)]
    moves = [move for move, _ in islice(likely_moves(trained("expert"), draft), 20 if terms else 1)]
    return min(moves, key=lambda move: any(goes_against(term, move) for term in terms))


def _gist(view: pb.View, move: pb.Move) -> object:
    """Equal for moves that differ only in a suit, or in the order of dealing."""
    if move.HasField("play"):
        return VALUES[read_card(move.play.card)], move.play.side
    if move.HasField("deal"):
        values = [card.value for card in view.prompt.drawn]
        return sorted(zip_longest(move.deal.seats, values, fillvalue=0))
    return move


def _judge(number: int, draft: Draft, played: pb.Move, stones: Sequence[int]) -> Verdict:
    """`stones` are those at the end. They only spare a prediction from a worse one's advice."""
    view, likely = draft.view, likely_moves(trained("expert"), draft)
    others = takewhile(lambda each: each[1] >= _UNLIKELY, islice(likely, _CANDIDATES - 1))
    moves = [next(likely)[0], *(move for move, _ in others)]
    # A false result is refused only at the record's end.
    if played.HasField("predict") and len(stones) == len(view.players):
        error = partial(prediction_error, stones=stones, scoring=view.settings.scoring)
        own_error = error(played.predict.stones)
        moves = [move for move in moves if error(move.predict.stones) < own_error]
    position = draft.position()
    outcomes = [after(position, view, move) for move in (played, *moves)]
    own, *chances = win_chances(outcomes, view.seat)
    if max(chances, default=0) - own < _WORTH_TELLING or _gist(view, played) == _gist(
        view, _hint(draft)
    ):
        return Verdict(number, view, played, own, None)
    move = moves[chances.index(max(chances))]
    better = Advice(move, max(chances), reason_for(position, move, max(chances), played))
    return Verdict(number, view, played, own, better)


def _keep(review: Review, verdict: Verdict) -> None:
    seat = verdict.view.seat
    if verdict.played.HasField("predict"):
        review.predictions[seat] = verdict
    elif verdict.better:
        both = [*review.costliest[seat], verdict]
        review.costliest[seat] = sorted(both, key=lambda each: -each.cost)[:_COSTLIEST]
