// A boardgame.io server with a trivial card game: hidden hands, and one card played each turn.
const { Server, Origins } = require("boardgame.io/server");
const { PlayerView } = require("boardgame.io/core");

const MOVES_PER_GAME = 600; // About as long as a game of Elf Steine between random bots.

const game = {
  name: "cards",
  disableUndo: true,
  setup: ({ ctx }) => ({
    total: 0,
    players: Object.fromEntries(ctx.playOrder.map((id) => [id, { hand: [2, 3, 5, 7, 10] }])),
  }),
  playerView: PlayerView.STRIP_SECRETS,
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    play: ({ G, playerID }, index) => {
      const { hand } = G.players[playerID];
      G.total += hand[index];
      hand[index] = 2 + (G.total % 9);
    },
  },
  endIf: ({ ctx }) => (ctx.turn > MOVES_PER_GAME ? { draw: true } : undefined),
};

const server = Server({ games: [game], origins: [Origins.LOCALHOST] });
// Not server.run, which listens on every interface.
const listener = server.app.listen(0, "127.0.0.1", () =>
  console.log(`listening on 127.0.0.1:${listener.address().port}`),
);
process.stdin.on("end", () => process.exit()).resume();
