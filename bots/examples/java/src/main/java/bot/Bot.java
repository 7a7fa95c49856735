package bot;

import static bot.Connect.setting;
import static java.util.concurrent.TimeUnit.SECONDS;

import elfsteine.elf.v1.ActRequest;
import elfsteine.elf.v1.Event;
import elfsteine.elf.v1.GameServiceGrpc;
import elfsteine.elf.v1.JoinTableRequest;
import elfsteine.elf.v1.Move;
import elfsteine.elf.v1.View;
import elfsteine.elf.v1.WatchRequest;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.StatusException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Plays one game, across any break in the connection. The moves come from {@link Decide}. */
public final class Bot {
  private static final int CALL_SECONDS = 20;
  private static final int RETRY_MILLIS = 500;
  private static final int MAX_FAILURES = 600; // In a row: five minutes.

  /** Signs of a wrong server in a row. A right one that restarts gives a few. */
  private static final int MAX_DOUBTS = 8;

  /** What gRPC reports when a connection breaks. */
  private static final Set<Code> BROKEN =
      Set.of(Code.UNAVAILABLE, Code.CANCELLED, Code.DEADLINE_EXCEEDED, Code.INTERNAL, Code.UNKNOWN);

  private final ManagedChannel channel = Connect.connect();
  private final GameServiceGrpc.GameServiceBlockingV2Stub server =
      GameServiceGrpc.newBlockingV2Stub(channel);
  private final JoinTableRequest join =
      JoinTableRequest.newBuilder()
          .setTable(setting("ELF_TABLE", ""))
          .setName(setting("ELF_NAME", "java-bot"))
          .setPassword(setting("ELF_PASSWORD", ""))
          .setReady(true)
          .setBot(true)
          .setRequestId(UUID.randomUUID().toString()) // With it, a resend gets the same seat.
          .build();
  private final List<Event> events = new ArrayList<>();
  private final ActRequest.Builder answer = ActRequest.newBuilder();
  private String token = "";
  private int eventsCheck;
  private int failures;
  private int doubts;

  private Bot() {}

  /** Tries until the game is over, and returns the last view. */
  private View play() throws StatusException, InterruptedException {
    while (true) {
      try {
        return follow();
      } catch (StatusException error) {
        Code code = error.getStatus().getCode();
        failures++;
        String remedy = token.isEmpty() ? Connect.advice(error.getStatus()) : "";
        doubts = remedy.isEmpty() ? 0 : doubts + 1;
        if (doubts > 0) {
          if (doubts > MAX_DOUBTS) {
            throw error.getStatus().withDescription(remedy).asException();
          }
        } else if (code == Code.INVALID_ARGUMENT && !events.isEmpty()) {
          // After a restore or a power cut, what we know may be void.
          System.err.println("The server has gone back in time. Starting afresh.");
          events.clear();
          eventsCheck = 0;
          answer.clear();
        } else if (!BROKEN.contains(code) || failures > MAX_FAILURES) {
          throw error;
        } else if (failures == 1) {
          System.err.println("No connection, trying again: " + error.getMessage());
        }
      }
      channel.resetConnectBackoff();
      Thread.sleep(RETRY_MILLIS);
    }
  }

  /** Joins, or resumes where the last stream broke, and answers each prompt. */
  private View follow() throws StatusException, InterruptedException {
    if (token.isEmpty()) {
      token = server.withDeadlineAfter(CALL_SECONDS, SECONDS).joinTable(join).getToken();
    }
    var watch = WatchRequest.newBuilder().setToken(token).setAfterEvent(events.size());
    var stream = server.watch(watch.setEventsCheck(eventsCheck).setOnlyPrompts(true).build());
    try {
      for (var response = stream.read(); response != null; response = stream.read()) {
        failures = 0;
        events.addAll(response.getEventsList());
        eventsCheck = response.getEventsCheck();
        View view = response.getView();
        if (view.hasResult()) {
          return view;
        }
        if (view.hasPrompt()) {
          int id = view.getPrompt().getId();
          if (id != answer.getPromptId()) { // Else our answer was lost: resend it.
            answer.setToken(token).setPromptId(id).setMove(Decide.decide(view, events));
          }
          act(view.getPrompt().getDefaultMove());
        }
      }
      throw Status.UNAVAILABLE.withDescription("The stream ended before the game.").asException();
    } finally {
      stream.cancel("Done with this stream.", null);
    }
  }

  private void act(Move defaultMove) throws StatusException {
    try {
      server.withDeadlineAfter(CALL_SECONDS, SECONDS).act(answer.build());
    } catch (StatusException error) {
      Status status = error.getStatus();
      if (status.getCode() == Code.INVALID_ARGUMENT && !answer.getMove().equals(defaultMove)) {
        System.err.println("Illegal move, playing the default: " + status.getDescription());
        answer.setMove(defaultMove);
        act(defaultMove);
      } else if (status.getCode() != Code.FAILED_PRECONDITION) { // That is: too late.
        throw error;
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    try {
      View view = new Bot().play();
      var result = view.getResult();
      String outcome = result.getWinnersList().contains(view.getSeat()) ? "Won" : "Lost";
      System.out.println(outcome + " with an error of " + result.getErrors(view.getSeat()) + ".");
    } catch (StatusException error) {
      System.err.println(Connect.ADDRESS + ": " + error.getStatus().getDescription());
      System.exit(1);
    }
  }
}
