// node players.js ADDRESS TABLES: plays as fast as the server allows, each seat on its own socket.
// It speaks the wire protocol itself, so that the server never waits for a client's reducer.
// For each line on standard input it prints the moves so far.
const readline = require("node:readline");
const { io } = require("socket.io-client");

const [address, tables] = process.argv.slice(2);
const SEATS = 4;
let moves = 0;

function sit(table, playerID) {
  const socket = io(`http://${address}/cards`, { transports: ["websocket"], forceNew: true });
  let games = 0;
  let answered = -1;
  const match = () => `${table}-${games}`;
  const join = () => socket.emit("sync", match(), playerID, undefined, SEATS);

  function see(matchID, state) {
    if (matchID !== match()) return;
    if (state.ctx.gameover) {
      games += 1;
      answered = -1;
      join();
    } else if (state.ctx.currentPlayer === playerID && state._stateID > answered) {
      answered = state._stateID;
      moves += 1;
      const payload = { type: "play", args: [Math.floor(Math.random() * 5)], playerID };
      socket.emit("update", { type: "MAKE_MOVE", payload }, answered, matchID, playerID);
    }
  }

  socket.on("connect", join);
  socket.on("sync", (matchID, { state }) => see(matchID, state));
  socket.on("update", see);
}

for (let table = 0; table < Number(tables); table++) {
  for (let seat = 0; seat < SEATS; seat++) sit(table, String(seat));
}
readline
  .createInterface({ input: process.stdin })
  .on("line", () => console.log(JSON.stringify({ moves })))
  .on("close", () => process.exit());
