// node webrcon.js CLIENT HOST PORT PASSWORD [LINE]...
// Runs the lines in turn, numbered from 1, and then waits for a line of chat.
// Prints {"messages": [[identifier, type, message], ...]}, or {"refused": "why"}.

import { createRequire } from "node:module";
import { argv, stdout } from "node:process";

// Neither package has types.
const require = createRequire(import.meta.url);

/**
 * @typedef {object} Listener
 * @property {() => void} onOpen
 * @property {(identifier: number, type: string, message: unknown) => void} onMessage
 * @property {(error: {message: string}) => void} onError
 */
/** @typedef {{run: (line: string, identifier: number) => void, close: () => void}} Session */

/** @type {Record<string, (ip: string, port: number, password: string, listener: Listener) => Session>} */
const CLIENTS = {
  webrconjs(ip, port, password, { onOpen, onMessage, onError }) {
    const client = new (require("webrconjs"))(ip, port);
    client.on("connect", onOpen);
    client.on("error", onError);
    client.on("message", (/** @type {any} */ got) => onMessage(got.identity, got.type, got.message));
    client.connect(password);
    return { run: (line, identifier) => client.run(line, identifier), close: () => client.disconnect() };
  },
  rustrcon(ip, port, password, { onOpen, onMessage, onError }) {
    const client = new (require("rustrcon").Client)({ ip, port, password });
    client.on("connected", onOpen);
    client.on("error", onError);
    client.on("message", (/** @type {any} */ got) => onMessage(got.Identifier, got.Type, got.content));
    client.login();
    return { run: (line, identifier) => client.send(line, "checks", identifier), close: () => client.destroy() };
  },
};

const [name, host, port, password, ...lines] = argv.slice(2);
/** @type {[number, string, unknown][]} */
const messages = [];
let answered = 0;

const session = CLIENTS[name](host, Number(port), password, {
  onOpen: () => session.run(lines[0], 1),
  onError: ({ message }) => stdout.write(JSON.stringify({ refused: message })),
  onMessage(identifier, type, message) {
    if (answered > lines.length) return;
    messages.push([identifier, type, message]);
    if (identifier > 0 && ++answered < lines.length) session.run(lines[answered], answered + 1);
    if (answered < lines.length || !messages.some(([, kind]) => kind === "Chat")) return;
    answered++;
    stdout.write(JSON.stringify({ messages }));
    session.close();
  },
});
