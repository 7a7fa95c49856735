"""The log: each event as a sentence."""

from collections.abc import Sequence
from functools import partial

from elf import v1 as pb
from elf_words.cards import card_line, card_span, side_span
from elf_words.language import _, listing, ngettext
from elf_words.text import Line, Span, Text, fill, line

MOVES = ("predicted", "dealt", "challenged", "played", "passed", "awarded")


class LogWriter:
    """Tells one viewer's events, in order."""

    def __init__(self) -> None:
        self.sum_up_passes = False
        self.passed: set[int] = set()  # The seats that have passed since the last card.
        self.sums_up = False  # The last sentence takes in the one before it.
        self._passers: list[str] = []  # Of the passes in a row that were just told.
        self._names: Sequence[str] = ()
        self._presence: dict[str, pb.Presence] = {}
        self._was_connected: set[str] = set()

    def tell(self, event: pb.Event) -> Line:
        """The event's sentence. It is empty if there is nothing worth saying."""
        made_by = {
            pb.MADE_BY_CLOCK: " " + _("(Time was up.)"),
            pb.MADE_BY_STAND_IN: " " + _("(The stand-in moved.)"),
        }
        kind = event.WhichOneof("kind")
        text = self._move(event, kind) if kind and kind in MOVES else self._other(event)
        if not text:
            return []
        is_pass = event.HasField("passed") and event.made_by == pb.MADE_BY_PLAYER
        self._passers = [*self._passers, self._names[event.passed.seat]] if is_pass else []
        self.sums_up = self.sum_up_passes and len(self._passers) > 1
        if self.sums_up:
            text = _("{names} pass.").format(names=listing(self._passers, most=4))
        return line(text, made_by.get(event.made_by, []))

    def _move(self, event: pb.Event, kind: str) -> Text:
        seat = getattr(event, kind).seat
        self.passed = self.passed | {seat} if kind == "passed" else set()
        say = partial(fill, name=self._names[seat])
        match kind:
            case "predicted" if stones := event.predicted.stones:
                return say(_("{name} predicts {numbers}."), numbers=" ".join(map(str, stones)))
            case "predicted":
                return say(_("{name} has predicted."))
            case "dealt":
                return self._dealt(event.dealt)
            case "challenged" if not event.challenged.HasField("from_seat"):
                return say(_("{name} fights for a stone from the middle."))
            case "challenged" if event.challenged.from_seat == seat:
                return say(_("{name} fights for one of their own stones."))
            case "challenged":
                holder = self._names[event.challenged.from_seat]
                return say(_("{name} fights for a stone of {holder}."), holder=holder)
            case "played":
                card, side = card_span(event.played.card), side_span(event.played.side)
                return say(_("{name} plays {card} {side}."), card=card, side=side)
            case "passed":
                return say(_("{name} passes."))
        name, receiver = self._names[seat], self._names[event.awarded.to_seat]
        text = _("{name} gives the stone to {receiver}.")
        if event.awarded.to_seat == seat:
            text = _("{name} takes the stone.")
        return Span(text.format(name=name, receiver=receiver), "stone")

    def _other(self, event: pb.Event) -> Text:
        match event.WhichOneof("kind"):
            case "joined":
                joined = event.joined
                self._presence[joined.name] = pb.Presence(ready=joined.ready)
                text = _("{name} sits down.") if joined.HasField("seat") else _("{name} watches.")
                return text.format(name=joined.name)
            case "left":
                self._was_connected.discard(event.left.name)
                timed_out = event.left.timed_out
                text = _("{name} was away for too long.") if timed_out else _("{name} leaves.")
                return text.format(name=event.left.name)
            case "presence":
                return self._presence_change(event.presence).format(name=event.presence.name)
            case "started":
                self._names = event.started.players
                return Span(_("The game begins."), "strong")
            case "duel_ended":
                return self._duel_ended(event.duel_ended)
            case "finished":
                return Span(_("The game is over."), "strong")
            case "said":
                return _said(event.said)
        return ""

    def _dealt(self, dealt: pb.Dealt) -> Line:
        name, kept = self._names[dealt.seat], dealt.counts[dealt.seat]
        shares = [
            _("{count} to {name}").format(count=count, name=self._names[seat])
            for seat, count in enumerate(dealt.counts)
            if count and seat != dealt.seat
        ]
        if not shares:
            text = _("{name} keeps all {count} cards.")
        elif len(shares) > 4:  # The board shows who got how many.
            shares = [_("{count} to the others").format(count=sum(dealt.counts) - kept)]
        if shares:
            text = ngettext(
                "{name} keeps {count} card and deals {shares}.",
                "{name} keeps {count} cards and deals {shares}.",
                kept,
            )
        own = fill(" " + _("You get {cards}."), cards=card_line(dealt.cards)) if dealt.cards else []
        heading = Span(_("Round {round}:").format(round=dealt.round), "strong")
        return line(heading, " ", text.format(name=name, count=kept, shares=listing(shares)), own)

    def _duel_ended(self, ended: pb.DuelEnded) -> str:
        self.passed = set()
        high, low = sorted([ended.total_for, ended.total_against], reverse=True)
        text = _("{name} wins the duel, {high} to {low}.")
        if high == low:
            text = _("It is {high} all, and the tie goes to {name}.")
        return text.format(name=self._names[ended.winner], high=high, low=low)

    def _presence_change(self, now: pb.Presence) -> str:
        before = self._presence.get(now.name, pb.Presence())
        self._presence[now.name] = now
        returns = now.connected and not before.connected and now.name in self._was_connected
        if now.connected:
            self._was_connected.add(now.name)
        if now.stand_in and not before.stand_in:
            return _("The stand-in takes over for {name}.")
        if returns or (before.stand_in and not now.stand_in):
            return _("{name} is back.")
        if now.hurried and not before.hurried:
            return _("{name} is asked to hurry.")
        if before.connected and not now.connected:
            return _("{name} is away.")
        if now.ready != before.ready:
            return _("{name} is ready.") if now.ready else _("{name} is not ready.")
        return ""


def _said(said: pb.Said) -> Line:
    names = {"name": said.name, "receivers": listing(said.to)}
    if not said.to:
        return line(Span(f"{said.name}:", "voice"), " ", said.text)
    if said.text:
        speaker = _("{name} whispers to {receivers}:").format(**names)
        return line(Span(speaker, "voice"), " ", said.text)
    return line(_("{name} whispers to {receivers}.").format(**names))
