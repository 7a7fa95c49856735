"""The game once more, written from docs/rules.md and the schema, with nothing from `elf_rules`.

It hides nothing. It gives a message with all that is true, and the roles that the viewer has.
The judge decides what those roles may see of it.
"""

import hashlib
import math
from dataclasses import dataclass
from itertools import product

from elf import v1 as pb
from tests.secrecy.judge import Role


@dataclass(eq=False)
class Person:
    """A name or a seat can pass to someone else, so a viewer is this object."""

    name: str
    ready: bool = True
    connected: bool = True


def shuffled(items, seed, number):
    def key(place):
        return hashlib.sha256(seed + number.to_bytes(4) + place.to_bytes(4)).digest()

    return [items[place] for place in sorted(range(len(items)), key=key)]


def whole_deck(settings):
    ranks = range(7 if settings.deck == pb.DECK_SKAT else 2, 15)
    copy = [pb.Card(suit=s, rank=r, value=min(r, 10)) for s, r in product(range(1, 5), ranks)]
    if settings.deck == pb.DECK_JOKERS:
        copy += [pb.Card(rank=pb.RANK_JOKER, value=10)] * 3
    return copy * (1 if settings.stones <= 13 else math.ceil(4 * settings.stones / len(copy)))


def like_a_hand(cards):
    return sorted(cards, key=lambda card: (card.value, card.suit or 5, card.rank))


def roles(**has):
    return {Role.ANYONE, *(Role[name.upper()] for name, yes in has.items() if yes)}


class Model:
    def __init__(self, settings, seed, table="", game_id=""):
        self.settings, self.seed, self.table, self.game_id = settings, seed, table, game_id
        self.players, self.spectators, self.moves = [], [], []
        self.phase = pb.PHASE_WAITING
        self.challenger = self.turn = self.duel = self.result = None
        self.round = 0
        self.claims, self.ballots = [], []
        self._events = []

    # What is true.

    def events(self, viewer, after=0):
        return [event(viewer) for event in self._events[after:]]

    def view(self, viewer):
        seat = self._seat(viewer)
        view = pb.View(game_id=self.game_id, table=self.table, settings=self.settings, seat=seat)
        view.phase = self.phase
        view.spectators.extend(person.name for person in self.spectators)
        view.claims.extend(self.claims)
        view.ballots.extend(self.ballots)
        view.players.extend(pb.Player(**vars(person)) for person in self.players)
        if self.phase == pb.PHASE_WAITING:
            return view, roles(player=seat is not None)
        view.MergeFrom(
            pb.View(
                middle=self.middle,
                deck_size=len(self.deck),
                round=self.round,
                challenger=self.challenger,
                turn=self.turn,
                duel=self.duel,
                result=self.result,
                commitment=self.commitment,
            )
        )
        if self.table and self.result:  # A table keeps a tally, and this is its first game.
            view.wins.extend(
                pb.Wins(name=self.players[at].name, games=1) for at in self.result.winners
            )
        for at, player in enumerate(view.players):
            player.stones, player.hand_size = self.stones[at], len(self.hands[at])
            player.has_predicted = bool(self.predictions[at])
        if seat is not None:
            view.hand.extend(like_a_hand(self.hands[seat]))
            view.prediction.extend(self.predictions[seat])
        mover = seat in self.waiting_for()
        if mover:
            view.prompt.CopyFrom(self.prompt(seat))
        return view, roles(
            player=seat is not None,
            mover=mover,
            sighted_dealer=mover and self.phase == pb.PHASE_DEAL and self.settings.sighted_deal,
            once_all_predicted=all(self.predictions),
            after_the_end=self.result is not None,
        )

    def listing(self):
        view, _ = self.view(None)
        fields = {"phase": view.phase, "settings": view.settings, "players": view.players}
        return pb.Table(name=self.table, round=view.round, **fields), roles()

    def record(self):
        record = pb.GameRecord(
            format_version=1,
            game_id=self.game_id,
            table=self.table,
            settings=self.settings,
            players=[{"name": person.name} for person in self.players],
            commitment=self.commitment,
            moves=self.moves,
            result=self.result,
        )
        return record, roles(after_the_end=self.result is not None)

    def summary(self):
        record, has = self.record()
        fields = {name: getattr(record, name) for name in ("game_id", "table", "players")}
        return pb.GameSummary(winners=record.result.winners, rounds=self.round, **fields), has

    def waiting_for(self):
        if self.phase == pb.PHASE_PREDICT:
            return [seat for seat in self.seats if not self.predictions[seat]]
        return [] if self.turn is None else [self.turn]

    def prompt(self, seat):
        n, count, choices = self.settings.stones, len(self.players), []
        if self.phase == pb.PHASE_PREDICT:
            default = {"predict": {"stones": [n // count] * count}}
        elif self.phase == pb.PHASE_DEAL:
            default = {"deal": {"seats": [(seat + card) % count for card in range(n)]}}
        elif self.phase == pb.PHASE_CHALLENGE:
            default = {"challenge": {}}
            holders = [at for at in self.seats if self.stones[at]]
            choices = [default, *({"challenge": {"from_seat": at}} for at in holders)]
        elif self.phase == pb.PHASE_DUEL:
            sides = [pb.SIDE_FOR] + [pb.SIDE_AGAINST] * (seat != self.challenger)
            cards = {(card.rank, card.suit): card for card in like_a_hand(self.hands[seat])}
            choices = [{"play": {"card": c, "side": s}} for c, s in product(cards.values(), sides)]
            if self.duel.plays:
                choices.append({"pass_turn": {}})
            default = choices[-1 if self.duel.plays else 0]
        else:
            choices = [{"award": {"seat": at}} for at in self.seats]
            default = choices[seat]
        number = seat + 1 if self.phase == pb.PHASE_PREDICT else len(self.moves) + 1
        return pb.Prompt(id=number, default_move=default, choices=choices, drawn=self.deck[:n])

    # The table.

    def join(self, person, spectator):
        (self.spectators if spectator else self.players).append(person)
        self._tell(joined={"name": person.name, "seat": self._seat(person), "ready": person.ready})

    def leave(self, person):
        """Before the start."""
        self._tell(left={"name": person.name, "seat": self._seat(person)})
        self.players.remove(person)

    def change(self, person, **state):
        vars(person).update(state)
        self._tell(presence={"seat": self._seat(person), **vars(person)})

    def say(self, person, text, to):
        named = [player for player in self.players if player.name in to]
        self._tell(
            lambda viewer: roles(addressed=not to or viewer in named, speaker=viewer is person),
            said={"name": person.name, "seat": self._seat(person), "text": text, "to": to},
        )

    def claim(self, person):
        """Until it is admitted, a claim has no role."""
        self.claims.append(person.name)
        self._tell(joined={"name": person.name, "claim": True})

    def admit(self, voters, claim, first):
        """Yields after each of the two votes."""
        about = {"motion": pb.MOTION_ADMIT, "name": claim.name}
        self.ballots = [pb.Ballot(yes=[voters[0].name], needed=2, **about)]
        self._tell(voted={"voter": voters[0].name, "yes": True, **about})
        yield
        self._tell(voted={"voter": voters[1].name, "yes": True, **about})
        self._tell(decided={"carried": True, **about})
        self.claims, self.ballots, self.players[self._seat(first)] = [], [], claim
        self.change(claim, connected=True)
        yield

    def take_back(self, first, claim, voters):
        self.players[self._seat(claim)] = first
        self._tell(returned={"name": first.name, "admitted_by": [each.name for each in voters]})
        self.change(first, connected=True)

    # The game.

    def start(self):
        count, given = len(self.players), self.settings
        n = given.stones or min(prime for prime in (11, 13, 17, 23, 29, 31) if prime > count)
        self.settings = pb.Settings(seats=count, stones=n, round_limit=10 * n)
        self.settings.deck, self.settings.tie = pb.DECK_STANDARD, pb.TIE_DEFENDER
        self.settings.scoring = pb.SCORING_ABSOLUTE
        self.settings.MergeFrom(given)
        self.phase, self.seats = pb.PHASE_PREDICT, range(count)
        self.commitment = hashlib.sha256(self.seed).digest()
        self.deck = shuffled(whole_deck(self.settings), self.seed, 0)
        self.middle, self.stones = n, [0] * count
        self.hands, self.predictions = [[] for _ in self.seats], [[] for _ in self.seats]
        started = pb.Started(settings=self.settings, players=[p.name for p in self.players])
        started.commitment, started.deck_size = self.commitment, len(self.deck)
        self._tell(started=started)

    def move(self, seat, move, made_by=pb.MADE_BY_PLAYER):
        assert seat in self.waiting_for()
        self.moves.append(pb.RecordedMove(seat=seat, move=move, made_by=made_by))
        kind = move.WhichOneof("kind")
        getattr(self, f"_{kind}")(seat, getattr(move, kind), made_by)

    def run_out_clock(self):
        self.move(self.turn, self.prompt(self.turn).default_move, pb.MADE_BY_CLOCK)

    def _predict(self, seat, move, made_by):
        self.predictions[seat] = list(move.stones)
        first = shuffled(self.seats, self.seed, 0xFFFFFFFF)[0]
        if self.settings.HasField("first_challenger"):
            first = self.settings.first_challenger % len(self.players)
        last, mover = all(self.predictions), self.players[seat]
        self._tell(
            lambda viewer: roles(mover=viewer is mover, once_all_predicted=last),
            made_by=made_by,
            predicted={"seat": seat, "stones": move.stones, "first_challenger": first},
        )
        if last:
            self._next_round(first)

    def _deal(self, seat, move, made_by):
        drawn, self.deck = self.deck[: len(move.seats)], self.deck[len(move.seats) :]
        shares = {person: [] for person in self.players}
        for card, receiver in zip(drawn, move.seats, strict=True):
            self.hands[receiver].append(card)
            shares[self.players[receiver]].append(card)
        dealt = {"seat": seat, "round": self.round, "drawn": drawn, "seats": move.seats}
        dealt["counts"] = [len(share) for share in shares.values()]
        number, mover = len(self._events) + 1, self.players[seat]

        def event(viewer):
            cards, dealer = like_a_hand(shares.get(viewer, [])), viewer is mover
            sighted = dealer and self.settings.sighted_deal
            truth = pb.Event(number=number, made_by=made_by, dealt=dealt | {"cards": cards})
            return truth, roles(receiver=cards, mover=dealer, sighted_dealer=sighted)

        self._events.append(event)
        self.phase = pb.PHASE_CHALLENGE

    def _challenge(self, seat, move, made_by):
        self.holder = move.from_seat if move.HasField("from_seat") else None
        self.phase, self.duel = pb.PHASE_DUEL, pb.Duel(from_seat=self.holder)
        self._tell(made_by=made_by, challenged={"seat": seat, "from_seat": self.holder})

    def _play(self, seat, move, made_by):
        duel, played = self.duel, {"seat": seat, "card": move.card, "side": move.side}
        self.hands[seat].remove(move.card)
        duel.plays.add(**played)
        if move.side == pb.SIDE_FOR:
            duel.total_for += move.card.value
        else:
            duel.total_against += move.card.value
            duel.defender = duel.defender if duel.HasField("defender") else seat
        self._tell(made_by=made_by, played=played)
        self._next_turn(seat)

    def _pass_turn(self, seat, _move, made_by):
        self._tell(made_by=made_by, passed={"seat": seat})
        self._next_turn(seat)

    def _next_turn(self, seat):
        duel = self.duel
        clockwise = [*self.seats[seat + 1 :], *self.seats[: seat + 1]]
        for self.turn in clockwise[: clockwise.index(duel.plays[-1].seat)]:
            if self.hands[self.turn]:
                return
        won = duel.total_for + (self.settings.tie == pb.TIE_CHALLENGER) > duel.total_against
        self.phase, self.turn = pb.PHASE_AWARD, self.challenger if won else duel.defender
        ended = pb.DuelEnded(winner=self.turn, side=pb.SIDE_FOR if won else pb.SIDE_AGAINST)
        ended.total_for, ended.total_against = duel.total_for, duel.total_against
        self._tell(duel_ended=ended)

    def _award(self, seat, move, made_by):
        if self.holder is None:
            self.middle -= 1
        else:
            self.stones[self.holder] -= 1
        self.stones[move.seat] += 1
        self.deck += shuffled([play.card for play in self.duel.plays], self.seed, self.round)
        self.duel = None
        awarded = {"seat": seat, "to_seat": move.seat, "from_seat": self.holder}
        self._tell(made_by=made_by, awarded=awarded)
        if not self.middle:
            self._finish(pb.END_REASON_MIDDLE_EMPTY)
        elif len(self.deck) < self.settings.stones:
            self._finish(pb.END_REASON_DECK_SHORT)
        elif self.round == self.settings.round_limit:
            self._finish(pb.END_REASON_ROUND_LIMIT)
        else:
            self._next_round((self.challenger + 1) % len(self.players))

    def _next_round(self, challenger):
        self.round += 1
        self.phase, self.challenger, self.turn = pb.PHASE_DEAL, challenger, challenger

    def _finish(self, reason):
        cost = {pb.SCORING_ABSOLUTE: abs, pb.SCORING_SQUARED: lambda miss: miss * miss}
        cost = cost.get(self.settings.scoring, bool)
        errors = [
            sum(cost(prediction[at] - self.stones[at]) for at in self.seats)
            for prediction in self.predictions
        ]
        self.phase, self.turn = pb.PHASE_FINISHED, None
        self.result = pb.Result(
            reason=reason,
            stones=self.stones,
            predictions=[{"stones": prediction} for prediction in self.predictions],
            errors=errors,
            winners=[seat for seat in self.seats if errors[seat] == min(errors)],
            seed=self.seed,
        )
        self._tell(lambda _viewer: roles(after_the_end=True), finished={"result": self.result})

    def _seat(self, person):
        return self.players.index(person) if person in self.players else None

    def _tell(self, roles_of=lambda _viewer: roles(), **fields):
        event = pb.Event(number=len(self._events) + 1, **fields)
        self._events.append(lambda viewer: (event, roles_of(viewer)))
