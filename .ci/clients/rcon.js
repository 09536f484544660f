// node rcon.js CLIENT HOST PORT PASSWORD [LINE]...
// Runs the lines back to back on one connection. Prints {"replies": [...]}, or {"refused": "why"}.

import { argv, stdout } from "node:process";
import { Rcon } from "rcon-client";
import srcds from "rcon-srcds";

const TIMEOUT_MS = 30_000;

/**
 * @typedef {object} Session
 * @property {() => Promise<unknown>} logIn
 * @property {(line: string) => Promise<string | boolean>} run
 * @property {() => Promise<void>} close
 */

/** @type {Record<string, (host: string, port: number, password: string) => Session>} */
const CLIENTS = {
  "rcon-client"(host, port, password) {
    const client = new Rcon({ host, port, password, timeout: TIMEOUT_MS });
    return { logIn: () => client.connect(), run: (line) => client.send(line), close: () => client.end() };
  },
  "rcon-srcds"(host, port, password) {
    // Its default encoding is ASCII.
    const client = new srcds.default({ host, port, encoding: "utf8", timeout: TIMEOUT_MS });
    return {
      logIn: () => client.authenticate(password),
      run: (line) => client.execute(line),
      close: () => client.disconnect(),
    };
  },
};

/**
 * @param {Session} session
 * @param {string[]} lines
 */
async function converse(session, lines) {
  try {
    await session.logIn();
  } catch (error) {
    return { refused: String(error) };
  }
  const replies = [];
  for (const line of lines) {
    const reply = await session.run(line);
    // A client that is out of step may wait for ever for the next.
    if (reply === "") throw new Error(`reply ${replies.length + 1}, to \`${line}\`, is empty`);
    replies.push(reply);
  }
  await session.close();
  return { replies };
}

const [client, host, port, password, ...lines] = argv.slice(2);
stdout.write(JSON.stringify(await converse(CLIENTS[client](host, Number(port), password), lines)));
