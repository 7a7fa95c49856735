"""The log: each event as a sentence."""

from collections.abc import Sequence

from elf import v1 as pb
from elf_rules.pacts import other_party
from elf_rules.state import next_challenger
from elf_words import motions
from elf_words.cards import card_line, card_span, side_span
from elf_words.house_rules import describe_settings
from elf_words.language import _, listing, ngettext, pgettext
from elf_words.names import name_span, seat_style
from elf_words.offers import offer_line
from elf_words.remarks import said_text
from elf_words.text import Line, Span, Text, fill, line

MOVES = ("predicted", "dealt", "challenged", "played", "passed", "awarded")


class LogWriter:
    """Tells one viewer's events, in order. Whoever has the name `own` is "you"."""

    def __init__(self, own: str = "", sum_up_passes: bool = False) -> None:
        self.own = own
        self._sum_up_passes = sum_up_passes
        self.passed: set[int] = set()  # The seats that have passed since the last card.
        self.sums_up = False  # The last sentence takes in the one before it.
        self._passers: list[str] = []  # Of the passes in a row that were just told.
        self._names: Sequence[str] = ()
        self._challenger = 0
        self._offers: dict[int, pb.Offer] = {}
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
        passer = self._names[event.passed.seat] if is_pass else self.own
        self._passers = [] if passer == self.own else [*self._passers, passer]
        self.sums_up = self._sum_up_passes and len(self._passers) > 1
        if self.sums_up:
            text = _("{names} pass.").format(names=listing(self._passers, most=4))
        return line(text, made_by.get(event.made_by, []))

    def is_for_viewer(self, event: pb.Event) -> bool:
        """Whether it is a whisper to the viewer, or an offer that they may accept."""
        if event.HasField("said"):
            return self.own in event.said.to and event.said.name != self.own
        offer, own = event.offered.offer, self._own_seat
        asks_another = offer.HasField("ask") and own not in (None, offer.seat)
        return asks_another and other_party(offer) in (None, own)

    @property
    def _own_seat(self) -> int | None:
        return list(self._names).index(self.own) if self.own in self._names else None

    def _name(self, name: str) -> Span:
        seated = name in self._names
        return Span(name, seat_style(list(self._names).index(name)) if seated else "")

    def _say(self, who: int | str, you: str, other: str, **parts: Text) -> Line:
        """One of two sentences about a seat, or about a name."""
        name = who if isinstance(who, str) else self._names[who]
        return fill(you if name == self.own else other, name=self._name(name), **parts)

    def _move(self, event: pb.Event, kind: str) -> Text:
        seat, say = getattr(event, kind).seat, self._say
        self.passed = self.passed | {seat} if kind == "passed" else set()
        if event.predicted.HasField("first_challenger"):
            self._challenger = event.predicted.first_challenger
        match kind:
            case "predicted" if stones := event.predicted.stones:
                return fill(_("You predict {numbers}."), numbers=" ".join(map(str, stones)))
            case "predicted":
                return fill(_("{name} has predicted."), name=name_span(self._names, seat))
            case "dealt":
                return self._dealt(event.dealt)
            case "challenged":
                return self._challenged(event.challenged)
            case "played":
                parts = {"card": card_span(event.played.card), "side": side_span(event.played.side)}
                return say(
                    seat, _("You play {card} {side}."), _("{name} plays {card} {side}."), **parts
                )
            case "passed":
                return say(seat, _("You pass."), _("{name} passes."))
        self._challenger = next_challenger(self._challenger, len(self._names))
        return _styled(self._awarded(event.awarded), "stone")

    def _other(self, event: pb.Event) -> Text:
        say = self._say
        match event.WhichOneof("kind"):
            case "joined" if event.joined.claim:
                return Span(_(motions.CLAIMED).format(name=event.joined.name), "notice")
            case "left" if event.left.claim:
                return ""
            case "voted":
                return motions.vote_words(event.voted)
            case "decided" if event.decided.motion != pb.MOTION_GO_ON:
                return Span(motions.decision_words(event.decided), "notice")
            case "returned":
                return Span(motions.return_words(event.returned), "warning")
            case "joined" if event.joined.HasField("seat"):
                self._presence[event.joined.name] = pb.Presence(ready=event.joined.ready)
                return say(event.joined.name, _("You sit down."), _("{name} sits down."))
            case "joined" if self._names:  # Before a rematch, all who read the result are watching.
                return say(event.joined.name, _("You watch."), _("{name} watches."))
            case "left" if self._names or event.left.HasField("seat"):
                self._was_connected.discard(event.left.name)
                timed_out = event.left.timed_out
                text = _("{name} was away for too long.") if timed_out else _("{name} leaves.")
                return fill(text, name=self._name(event.left.name))
            case "presence":
                return say(event.presence.name, *self._presence_change(event.presence))
            case "settings_changed":
                return self._settings_changed(event.settings_changed)
            case "started":
                self._names = list(event.started.players)
                return Span(_("The game begins."), "strong")
            case "duel_ended":
                return self._duel_ended(event.duel_ended)
            case "finished":
                return Span(_("The game is over."), "strong")
            case "said":
                return self._said(event.said)
            case "offered":
                offer = self._offers[event.offered.offer.id] = event.offered.offer
                text_line = offer_line(offer, self._names, self._challenger, self._own_seat)
                return _styled(text_line, "pact" if self.is_for_viewer(event) else "")
            case "answered":
                return self._answered(event.answered)
            case "settled":
                return self._settled(event.settled)
        return ""

    def _dealt(self, dealt: pb.Dealt) -> Line:
        kept = dealt.counts[dealt.seat]
        shares = [
            (_("{count} to you") if name == self.own else _("{count} to {name}")).format(
                count=count, name=name
            )
            for seat, (name, count) in enumerate(zip(self._names, dealt.counts, strict=True))
            if count and seat != dealt.seat
        ]
        texts = _("You keep all {count} cards."), _("{name} keeps all {count} cards.")
        if len(shares) > 4:  # The board shows who got how many.
            shares = [_("{count} to the others").format(count=sum(dealt.counts) - kept)]
        if shares:
            texts = (
                ngettext(
                    "You keep {count} card and deal {shares}.",
                    "You keep {count} cards and deal {shares}.",
                    kept,
                ),
                ngettext(
                    "{name} keeps {count} card and deals {shares}.",
                    "{name} keeps {count} cards and deals {shares}.",
                    kept,
                ),
            )
        own = fill(" " + _("You get {cards}."), cards=card_line(dealt.cards)) if dealt.cards else []
        heading = Span(_("Round {round}:").format(round=dealt.round), "strong")
        text = self._say(dealt.seat, *texts, count=kept, shares=listing(shares))
        return line(heading, " ", text, own)

    def _challenged(self, challenged: pb.Challenged) -> Line:
        holder = challenged.from_seat
        if not challenged.HasField("from_seat"):
            you = _("You fight for a stone from the middle.")
            other = _("{name} fights for a stone from the middle.")
        elif holder == challenged.seat:
            you = _("You fight for one of your own stones.")
            other = _("{name} fights for one of their own stones.")
        else:
            you = _("You fight for a stone of {holder}.")
            other = _("{name} fights for a stone of {holder}.")
            other = (
                _("{name} fights for one of your stones.") if holder == self._own_seat else other
            )
        return self._say(challenged.seat, you, other, holder=name_span(self._names, holder))

    def _duel_ended(self, ended: pb.DuelEnded) -> Line:
        self.passed = set()
        high, low = sorted([ended.total_for, ended.total_against], reverse=True)
        texts = _("You win the duel, {high} to {low}."), _("{name} wins the duel, {high} to {low}.")
        if high == low:
            texts = (
                _("It is {high} all, and the tie goes to you."),
                _("It is {high} all, and the tie goes to {name}."),
            )
        return self._say(ended.winner, *texts, high=high, low=low)

    def _awarded(self, awarded: pb.Awarded) -> Line:
        texts = _("You give the stone to {receiver}."), _("{name} gives the stone to {receiver}.")
        if awarded.to_seat == awarded.seat:
            texts = _("You take the stone."), _("{name} takes the stone.")
        elif awarded.to_seat == self._own_seat:
            texts = "", _("{name} gives the stone to you.")
        return self._say(awarded.seat, *texts, receiver=name_span(self._names, awarded.to_seat))

    def _answered(self, answered: pb.Answered) -> Line:
        offer, own = self._offers[answered.offer_id], self._own_seat
        if answered.seat == offer.seat:
            texts = _("You withdraw your offer."), _("{name} withdraws the offer.")
        elif answered.accept:
            texts = _("You accept: a pact with {maker}."), _("{name} accepts: a pact with {maker}.")
            texts = ("", _("{name} accepts your offer: a pact.")) if offer.seat == own else texts
        elif offer.seat == own:
            texts = "", _("{name} declines your offer.")
        elif offer.HasField("to_seat") or answered.seat == own:
            texts = (
                _("You decline the offer of {maker}."),
                _("{name} declines the offer of {maker}."),
            )
        else:
            return []  # An offer to anyone would fill the log with its noes.
        text = self._say(answered.seat, *texts, maker=name_span(self._names, offer.seat))
        return _styled(text, "pact" if answered.accept else "")

    def _settled(self, settled: pb.Settled) -> Line:
        is_pact = self._offers[settled.offer_id].HasField("ask")
        if settled.outcome == pb.OUTCOME_BROKEN:
            texts = _("You break your promise."), _("{name} breaks the promise.")
            texts = (_("You break the pact."), _("{name} breaks the pact.")) if is_pact else texts
            return _styled(self._say(settled.seat, *texts), "warning")
        if settled.outcome == pb.OUTCOME_KEPT:
            texts = _("You keep your promise."), _("{name} keeps the promise.")
            texts = (_("You keep the pact."), _("{name} keeps the pact.")) if is_pact else texts
            return _styled(self._say(settled.seat, *texts), "for")
        return line(_("Your word no longer binds you.")) if settled.seat == self._own_seat else []

    def _settings_changed(self, changed: pb.SettingsChanged) -> Line:
        rules = [text for text, chosen in describe_settings(changed.settings).items() if chosen]
        you = _("You change the house rules. {rules}.")
        other = _("{name} changes the house rules. {rules}.")
        listed = "; ".join(rules) or _("All as usual")
        return _styled(self._say(changed.name, you, other, rules=listed), "notice")

    def _presence_change(self, now: pb.Presence) -> tuple[str, str]:
        before = self._presence.get(now.name, pb.Presence())
        self._presence[now.name] = now
        returns = now.connected and not before.connected and now.name in self._was_connected
        if now.connected:
            self._was_connected.add(now.name)
        if now.stand_in and not before.stand_in:
            return _("The stand-in takes over for you."), _("The stand-in takes over for {name}.")
        if returns or (before.stand_in and not now.stand_in):
            return _("You are back."), _("{name} is back.")
        if now.hurried and not before.hurried:
            return _("You are asked to hurry."), _("{name} is asked to hurry.")
        if before.connected and not now.connected:
            return "", _("{name} is away.")
        if now.ready and not before.ready:
            return _("You are ready."), _("{name} is ready.")
        if before.ready and not now.ready:
            return _("You are not ready."), _("{name} is not ready.")
        return "", ""

    def _said(self, said: pb.Said) -> Line:
        you = pgettext("whispers to", "you")
        receivers = listing([you if name == self.own else name for name in said.to])
        if not said.to:
            return line(
                _styled(self._say(said.name, _("You:"), "{name}:"), "voice"), " ", said_text(said)
            )
        if not said.text:
            text = _("{name} whispers to {receivers}.")
            return fill(text, name=self._name(said.name), receivers=receivers)
        texts = _("You whisper to {receivers}:"), _("{name} whispers to {receivers}:")
        speaker = self._say(said.name, *texts, receivers=receivers)
        return [
            Span("".join(span.text for span in speaker), "whisper"),
            *_styled(line(" ", said_text(said)), "notice"),
        ]


def _styled(text: Line, style: str) -> Line:
    """Gives the style to what has none of its own."""
    return [span._replace(style=span.style or style) for span in text]
