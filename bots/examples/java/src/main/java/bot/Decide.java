package bot;

import elfsteine.elf.v1.Award;
import elfsteine.elf.v1.Card;
import elfsteine.elf.v1.Challenge;
import elfsteine.elf.v1.Deal;
import elfsteine.elf.v1.Duel;
import elfsteine.elf.v1.Event;
import elfsteine.elf.v1.Move;
import elfsteine.elf.v1.Play;
import elfsteine.elf.v1.Predict;
import elfsteine.elf.v1.Side;
import elfsteine.elf.v1.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Your bot's brain. The plan: predict most for us, hoard cards, and make that come true.
 *
 * <p>Every message is explained in the schema, game.proto and event.proto.
 */
final class Decide {
  private Decide() {}

  /** Answers the view's prompt. The events are all that has happened, should you count cards. */
  static Move decide(View view, List<Event> events) {
    return switch (view.getPhase()) {
      case PHASE_PREDICT -> predict(view);
      case PHASE_DEAL -> deal(view);
      case PHASE_CHALLENGE -> challenge(view);
      case PHASE_DUEL -> duel(view);
      case PHASE_AWARD -> award(view);
      default -> view.getPrompt().getDefaultMove(); // Always legal.
    };
  }

  /** Expect half of the stones to go round, starting with us, and two more for us. */
  private static Move predict(View view) {
    int[] stones = new int[view.getPlayersCount()];
    for (int stone = 0; stone < (view.getSettings().getStones() + 1) / 2; stone++) {
      stones[(view.getSeat() + stone) % stones.length]++;
    }
    stones[view.getSeat()] += 2;
    var predict = Predict.newBuilder().addAllStones(Arrays.stream(stones).boxed().toList());
    return Move.newBuilder().setPredict(predict).build();
  }

  /** Keep every card. */
  private static Move deal(View view) {
    List<Integer> seats = Collections.nCopies(view.getSettings().getStones(), view.getSeat());
    return Move.newBuilder().setDeal(Deal.newBuilder().addAllSeats(seats)).build();
  }

  /** Take a stone from whoever has too many, or else from the middle. */
  private static Move challenge(View view) {
    List<Integer> extra = surplus(view);
    var challenge = Challenge.newBuilder();
    if (Collections.max(extra) > 0) {
      challenge.setFromSeat(extra.indexOf(Collections.max(extra)));
    }
    return Move.newBuilder().setChallenge(challenge).build();
  }

  /** If a win would let us award the stone, play the cheapest card that takes the lead. */
  private static Move duel(View view) {
    Duel duel = view.getDuel();
    boolean challenging = view.getSeat() == view.getChallenger();
    if (challenging || !duel.hasDefender() || duel.getDefender() == view.getSeat()) {
      int lead = duel.getTotalFor() - duel.getTotalAgainst();
      int behind = challenging ? -lead : lead;
      Side side = challenging ? Side.SIDE_FOR : Side.SIDE_AGAINST;
      for (Card card : view.getHandList()) { // Lowest first.
        if (0 <= behind && behind < card.getValue()) {
          return Move.newBuilder().setPlay(Play.newBuilder().setCard(card).setSide(side)).build();
        }
      }
    }
    return view.getPrompt().getDefaultMove(); // In a duel, that is to pass.
  }

  /** Give the stone to whoever is furthest below our prediction. */
  private static Move award(View view) {
    List<Integer> extra = surplus(view);
    if (view.getDuel().hasFromSeat()) {
      int holder = view.getDuel().getFromSeat();
      extra.set(holder, extra.get(holder) - 1); // It counts for its holder until now.
    }
    int seat = extra.indexOf(Collections.min(extra));
    return Move.newBuilder().setAward(Award.newBuilder().setSeat(seat)).build();
  }

  /** By seat: the stones held, less those that we predicted. */
  private static List<Integer> surplus(View view) {
    List<Integer> extra = new ArrayList<>();
    for (int seat = 0; seat < view.getPlayersCount(); seat++) {
      extra.add(view.getPlayers(seat).getStones() - view.getPrediction(seat));
    }
    return extra;
  }
}
