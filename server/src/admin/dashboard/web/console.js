// Typed commands and their replies.

import { run } from "./api.js";
import { byId, find, make } from "./dom.js";

const MAX_KEPT = 200;

/** @param {import("./world.js").World} world */
export function startConsole(world) {
  const input = find("line", HTMLInputElement);
  const output = byId("output");
  /**
   * Newest first. Never stored, since a line may hold a secret.
   * @type {string[]}
   */
  let typed = [];
  let recalled = -1;

  byId("prompt").addEventListener("submit", async (event) => {
    event.preventDefault();
    const line = input.value.trim();
    if (!line) return;
    typed = [line, ...typed.filter((other) => other !== line)].slice(0, MAX_KEPT);
    [input.value, recalled] = ["", -1];
    const echo = make("pre", "warn", `› ${line}`);
    const answer = make("pre", "muted", "…");
    output.append(make("div", "", echo, answer));
    if (output.childElementCount > MAX_KEPT) output.firstElementChild?.remove();
    output.scrollTop = output.scrollHeight;

    const selection = world.selected === undefined ? "" : `--selected #${world.selected} `;
    const reply = await run(selection + line).catch(
      () => "error: no answer from the server; the command may have run",
    );
    if (reply.startsWith("error: that line holds a password")) {
      echo.textContent = "› (hidden)";
      typed = typed.filter((other) => other !== line);
    }
    answer.textContent = reply;
    answer.className = reply.startsWith("error:") ? "bad" : "";
    output.scrollTop = output.scrollHeight;
    world.announce("command");
  });

  world.on(["select", "subject"], () => {
    input.placeholder =
      world.selected === undefined
        ? "Type a command"
        : `Type a command; with no name it is for ${world.selectedName}`;
  });

  input.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    recalled = Math.max(-1, Math.min(typed.length - 1, recalled + step));
    input.value = typed[recalled] ?? "";
  });
}
