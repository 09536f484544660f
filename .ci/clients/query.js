// node query.js HOST PORT
// Prints what gamedig learns over A2S, as JSON.

import { argv, stdout } from "node:process";
import { GameDig } from "gamedig";

const [host, port] = argv.slice(2);
const state = await GameDig.query({
  type: "protocol-valve",
  host,
  port: Number(port),
  givenPortOnly: true,
  requestRules: true,
  socketTimeout: 10_000,
  attemptTimeout: 25_000,
});
stdout.write(JSON.stringify(state));
