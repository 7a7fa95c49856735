"""An imagined opponent: a player who follows the rules of thumb that their traits name."""

from bisect import bisect_left
from random import Random

from elf_bots.strategies.expert.position import CHALLENGE, DEAL, DUEL, NOBODY, Position
from elf_bots.strategies.expert.steps import (
    AWARDS,
    CHALLENGES,
    DEALS,
    PASSES,
    PLAYS_AGAINST,
    PLAYS_FOR,
    Step,
    worth_trying,
)
from elf_bots.strategies.expert.traits import Traits, draw_prediction


class Rival:
    def __init__(self, traits: Traits, prediction: list[int], random: Random) -> None:
        self.traits = traits
        self.prediction = prediction
        self._random = random
        self._slips = int(traits["errs"]) / 100

    @staticmethod
    def at(position: Position, seat: int, traits: Traits, random: Random) -> "Rival":
        prediction = draw_prediction(traits, seat, position.seats, position.n, random)
        return Rival(traits, prediction, random)

    def decide(self, position: Position) -> Step:
        if self._slips and self._random.random() < self._slips:
            return self._random.choice(worth_trying(position))
        if position.phase == DUEL:
            return self._answer(position) if position.played else self._open(position)
        if position.phase == DEAL:
            return self._deal(position)
        if position.phase == CHALLENGE:
            return Step(CHALLENGES, self._holder(position))
        return Step(AWARDS, self._receiver(position))

    def _wants_more_rounds(self, position: Position) -> bool:
        return position.round <= 12 and sum(position.shortfalls(self.prediction)) > 1

    def _deal(self, position: Position) -> Step:
        keeps, deals, cards = self.traits["keeps"], self.traits["deals"], position.n
        if keeps == "all" or (deals == "while short" and not self._wants_more_rounds(position)):
            return Step(DEALS, NOBODY, cards)
        if keeps == "its part":
            return Step(DEALS, NOBODY, -(-cards // position.seats))
        friend = (position.turn + 1) % position.seats if deals == "to the next" else NOBODY
        return Step(DEALS, friend, round(cards * int(keeps) / 100))

    def _holder(self, position: Position) -> int:
        aim, stones = self.traits["challenges"], position.stones
        short = position.shortfalls(self.prediction)
        if aim == "the richest":
            return stones.index(max(stones)) if max(stones) > stones[position.turn] else NOBODY
        if aim == "its own" and stones[position.turn]:
            return position.turn
        if aim == "held stones at last" and sum(short) <= 0 and any(stones):
            return min([(short[seat], seat) for seat, held in enumerate(stones) if held])[1]
        peaceful = (
            aim == "the middle"
            or (aim == "the overfull at last" and sum(short) > 0)
            or (aim == "the overfull at times" and self._random.random() < 0.5)
        )
        return NOBODY if peaceful or min(short) >= 0 else short.index(min(short))

    def _open(self, position: Position) -> Step:
        opens, cards = self.traits["opens"], len(position.hands[position.turn])
        place = 0 if opens == "low" else cards - 1 if opens == "high" else cards // 2
        return Step(PLAYS_FOR, NOBODY, place)

    def _answer(self, position: Position) -> Step:
        seat, hand, need = position.turn, position.hands[position.turn], position.needed()
        if position.leader() == seat:
            if self.traits["stops"] == "when ahead":
                return Step(PASSES)
            return self._play(PLAYS_FOR if position.lead > 0 else PLAYS_AGAINST, hand, 0)
        if self.traits["fights"] == "for the challenger":
            return self._play(PLAYS_FOR, hand, need if position.lead <= 0 else 0)
        side = PLAYS_AGAINST if position.lead > 0 else PLAYS_FOR
        spare = position.spare_cards()
        prolongs = self.traits["prolongs"] != "no" and spare < position.n
        if prolongs and self._wants_more_rounds(position):
            return Step(side, NOBODY, bisect_left(hand, need) % len(hand))
        spends = self.traits["spends"]
        in_reach = spends == "all" or sum(hand[-int(spends) :]) >= need
        if in_reach and self._wants_to_fight(position, spare < 0):
            return self._play(side, hand, need)
        return Step(PASSES)

    def _play(self, side: int, hand: list[int], need: int) -> Step:
        plays, place = self.traits["plays"], len(hand) - 1
        if plays == "enough":
            place = min(place, bisect_left(hand, need))
        elif plays != "high":
            place = 0 if plays == "low" else self._random.randint(0, place)
        return Step(side, NOBODY, place)

    def _wants_to_fight(self, position: Position, deck_is_short: bool) -> bool:
        fights, cares, leader = self.traits["fights"], self.traits["cares"], position.leader()
        if fights == "never":
            return False
        if fights == "at the end":
            return deck_is_short or not position.middle
        if fights == "at times":
            return self._random.random() < 0.4
        if fights == "the challenger" and position.challenger not in (leader, position.turn):
            return False
        if fights == "to award" and not position.could_award(position.turn):
            return False
        if cares == "always":
            return True
        short = position.shortfalls(self.prediction)
        return max(short) > 0 if cares == "while short" else short[leader] < max(short)

    def _receiver(self, position: Position) -> int:
        awards, prefers, seats = self.traits["awards"], self.traits["prefers"], position.seats
        short = position.shortfalls(self.prediction)
        if awards == "itself" or (awards == "itself if short" and short[position.turn] > 0):
            return position.turn
        if awards == "any short":
            short = [int(missing > 0) for missing in short]
        elif awards == "the poorest":
            short = [-held for held in position.stones]
        first, most = position.turn if prefers == "itself" else 0, max(short)
        order = [(first + step) % seats for step in range(seats)]
        among = [seat for seat in order if short[seat] == most]
        return self._random.choice(among) if prefers == "any" else among[0]
