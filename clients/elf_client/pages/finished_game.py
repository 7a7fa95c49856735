"""Looking back at a game: the replay and the review, which lead to each other."""

from contextlib import suppress

from elf import v1 as pb
from elf_client.errors import Back
from elf_client.pages.name import usual_name
from elf_client.pages.replay import Replay
from elf_client.pages.review import ReviewPage
from elf_client.storage.placings import saved_placings
from elf_client.storage.records import record_name
from elf_client.ui.page import Display
from elf_rules import RecordError
from elf_rules.names import fold
from elf_session.errors import Failure
from elf_session.review import Turns, review_of
from elf_words.language import _, listing
from elf_words.refusals import explain_record
from elf_words.timeline import Timeline


async def show_finished_game(
    terminal: Display, record: pb.GameRecord, seat: int | None = None, review_first: bool = False
) -> None:
    """`seat` is the reader's, if known. Going back from the second page leads to the first."""
    timeline = Timeline(record, lazy=True)
    replay = Replay(timeline)
    review_page: ReviewPage | None = None

    async def show_replay() -> None:
        await terminal.show(replay)

    async def show_review() -> None:
        nonlocal review_page
        if review_page is None:
            text = _("Reviewing the game ...")
            review = await terminal.wait(text, lambda: review_of(record), remote=False)
            own = _own_seat(record) if seat is None else seat
            shown = min(range(len(record.players)), key=lambda s: (s != own, record.players[s].bot))
            review_page = ReviewPage(timeline, review, shown, own)
            replay.comment = review_page.comment
        await terminal.show(review_page)

    first, second = (show_review, show_replay) if review_first else (show_replay, show_review)
    try:
        with suppress(Back):
            text = "" if terminal.plain else _("Loading ...")
            await terminal.wait(text, lambda: Turns().in_slices(timeline.read()), remote=False)
            while True:
                await first()
                with suppress(Back):
                    await second()
    except RecordError as error:
        raise Failure(explain_record(error, record)) from None


def seat_named(record: pb.GameRecord, name: str) -> int:
    names = [player.name for player in record.players]
    for seat, each in enumerate(names):
        if fold(each) == fold(name):
            return seat
    text = _("{name} did not play in this game. The players were {names}.")
    raise Failure(text.format(name=name, names=listing(names)))


def _own_seat(record: pb.GameRecord) -> int | None:
    """The one that was played here, or under the usual name."""
    placing, players, name = saved_placings().get(record_name(record)), record.players, usual_name()
    if placing and placing.seat in range(len(players)):
        return placing.seat
    return next((seat for seat, p in enumerate(players) if p.name == name and not p.bot), None)
