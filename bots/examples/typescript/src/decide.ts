// Your bot's brain. The plan: predict most for us, hoard cards, and make that come true.
// Every message is explained in the schema, game.proto and event.proto.

import type { Event } from "../generated/elf/v1/event.js";
import { type Move, Phase, Side, type View } from "../generated/elf/v1/game.js";

/**
 * Answers `view.prompt`; `undefined` plays its default move, which is always legal.
 * `_events` is all that has happened so far, should you count cards.
 */
export function decide(view: View, _events: Event[]): Move | undefined {
  switch (view.phase) {
    case Phase.PHASE_PREDICT:
      return predict(view);
    case Phase.PHASE_DEAL:
      return deal(view);
    case Phase.PHASE_CHALLENGE:
      return challenge(view);
    case Phase.PHASE_DUEL:
      return duel(view);
    case Phase.PHASE_AWARD:
      return award(view);
    default:
      return undefined;
  }
}

/** Expect half of the stones to go round, starting with us, and two more for us. */
function predict({ players, settings, seat = 0 }: View): Move {
  const stones = players.map(() => 0);
  for (let stone = 0; stone < Math.floor(((settings?.stones ?? 0) + 1) / 2); stone++) {
    stones[(seat + stone) % stones.length] += 1;
  }
  stones[seat] += 2;
  return { predict: { stones } };
}

/** Keep every card. */
function deal({ settings, seat }: View): Move {
  return { deal: { seats: Array(settings?.stones).fill(seat) } };
}

/** Take a stone from whoever has too many, or else from the middle. */
function challenge(view: View): Move {
  const extra = surplus(view);
  const most = Math.max(...extra);
  return { challenge: { fromSeat: most > 0 ? extra.indexOf(most) : undefined } };
}

/** If a win would let us award the stone, play the cheapest card that takes the lead. */
function duel({ duel, hand, seat, challenger }: View): Move | undefined {
  if (!duel || (seat !== challenger && seat !== (duel.defender ?? seat))) {
    return undefined; // In a duel, the default is to pass.
  }
  const lead = duel.totalFor - duel.totalAgainst;
  const [side, behind] = seat === challenger ? [Side.SIDE_FOR, -lead] : [Side.SIDE_AGAINST, lead];
  const card = hand.find(({ value }) => 0 <= behind && behind < value); // Lowest first.
  return card && { play: { card, side } };
}

/** Give the stone to whoever is furthest below our prediction. */
function award(view: View): Move {
  const extra = surplus(view);
  if (view.duel?.fromSeat !== undefined) {
    extra[view.duel.fromSeat] -= 1; // It counts for its holder until now.
  }
  return { award: { seat: extra.indexOf(Math.min(...extra)) } };
}

/** By seat: the stones held, less those that we predicted. */
function surplus({ players, prediction }: View): number[] {
  return players.map((player, seat) => player.stones - prediction[seat]);
}
