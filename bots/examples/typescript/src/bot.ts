// Plays one game, across any break in the connection. The moves come from decide.ts.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Metadata, type ServiceError, status } from "@grpc/grpc-js";
import type { Event } from "../generated/elf/v1/event.js";
import type { Move, View } from "../generated/elf/v1/game.js";
import {
  ActRequest,
  JoinTableRequest,
  type JoinTableResponse,
  WatchRequest,
  type WatchResponse,
} from "../generated/elf/v1/service.js";
import { address, advice, connect } from "./connect.js";
import { decide } from "./decide.js";

const CALL_MS = 20_000;
const RETRY_MS = 500;
const MAX_FAILURES = 600; // In a row: five minutes.
const MAX_DOUBTS = 8; // Signs of a wrong server in a row. A right one that restarts gives a few.
// What gRPC reports when a connection breaks.
const BROKEN = [
  status.UNAVAILABLE,
  status.CANCELLED,
  status.DEADLINE_EXCEEDED,
  status.INTERNAL,
  status.UNKNOWN,
];

const server = connect();
const join = JoinTableRequest.create({
  table: process.env.ELF_TABLE,
  name: process.env.ELF_NAME || "typescript-bot",
  password: process.env.ELF_PASSWORD,
  ready: true,
  bot: true,
  requestId: randomUUID(), // With it, a resend gets the same seat.
});
let token = "";
let events: Event[] = [];
let eventsCheck = 0;
let answer = ActRequest.create();
let failures = 0;
let doubts = 0;

/** Tries until the game is over, and returns the last view. */
async function play(): Promise<View> {
  for (;;) {
    try {
      const view = await follow();
      if (view) return view;
    } catch (error) {
      if (!isStatus(error)) throw error;
      failures += 1;
      const remedy = token ? "" : advice(error);
      doubts = remedy ? doubts + 1 : 0;
      if (remedy) {
        if (doubts > MAX_DOUBTS) throw Object.assign(error, { details: remedy });
      } else if (error.code === status.INVALID_ARGUMENT && events.length > 0) {
        // After a restore or a power cut, what we know may be void.
        console.error("The server has gone back in time. Starting afresh.");
        [events, eventsCheck, answer] = [[], 0, ActRequest.create()];
      } else if (!BROKEN.includes(error.code) || failures > MAX_FAILURES) {
        throw error;
      } else if (failures === 1) {
        console.error(`No connection, trying again: ${error.details}`);
      }
    }
    await sleep(RETRY_MS);
  }
}

/** Joins, or resumes where the last stream broke, and answers each prompt. */
async function follow(): Promise<View | undefined> {
  token ||= (await call<JoinTableResponse>((...rest) => server.joinTable(join, ...rest))).token;
  const watch = { token, afterEvent: events.length, eventsCheck, onlyPrompts: true };
  const stream = server.watch(WatchRequest.create(watch));
  try {
    for await (const response of stream as AsyncIterable<WatchResponse>) {
      failures = 0;
      events = events.concat(response.events);
      eventsCheck = response.eventsCheck;
      const { view } = response;
      if (view?.result) return view;
      if (view?.prompt) {
        const { id, defaultMove } = view.prompt;
        // The same prompt again means that our answer was lost: resend it.
        if (id !== answer.promptId) {
          answer = { token, promptId: id, move: decide(view, events) ?? defaultMove };
        }
        await act(defaultMove);
      }
    }
  } finally {
    stream.on("error", () => {}).cancel();
  }
}

async function act(defaultMove: Move | undefined): Promise<void> {
  try {
    await call((...rest) => server.act(answer, ...rest));
  } catch (error) {
    if (!isStatus(error)) throw error;
    if (error.code === status.INVALID_ARGUMENT && answer.move !== defaultMove) {
      console.error(`Illegal move, playing the default: ${error.details}`);
      answer.move = defaultMove;
      return act(defaultMove);
    }
    if (error.code !== status.FAILED_PRECONDITION) throw error; // That is: too late.
  }
}

type Callback<T> = (error: ServiceError | null, response: T) => void;

/** A call with a deadline, as a promise. */
function call<T>(start: (...rest: [Metadata, { deadline: number }, Callback<T>]) => void) {
  return new Promise<T>((resolve, reject) =>
    start(new Metadata(), { deadline: Date.now() + CALL_MS }, (error, response) =>
      error ? reject(error) : resolve(response),
    ),
  );
}

function isStatus(error: unknown): error is ServiceError {
  return error instanceof Error && "code" in error && "details" in error;
}

try {
  const { seat = 0, result } = await play();
  const outcome = result?.winners.includes(seat) ? "Won" : "Lost";
  console.log(`${outcome} with an error of ${result?.errors[seat]}.`);
} catch (error) {
  console.error(isStatus(error) ? `${address}: ${error.details}` : error);
  process.exitCode = 1;
} finally {
  server.close();
}
