// What players have said, and a box in which to answer them all.

import { quoted, run } from "./api.js";
import { byId, find } from "./dom.js";
import { listEntries } from "./entries.js";
import { may } from "./rights.js";

/** @param {import("./world.js").World} world */
export function startChat(world) {
  const input = find("say-text", HTMLInputElement);
  const searchAgain = listEntries(world, byId("lines"), () => "kind chat");
  world.on(["rights"], () => (byId("say").hidden = !may("say")));
  input.addEventListener("input", () => input.setCustomValidity(""));
  byId("say").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!input.value.trim()) return;
    const reply = await run(`say ${quoted(input.value)}`).catch(() => "error: no answer from the server");
    if (reply.startsWith("error:")) {
      input.setCustomValidity(reply);
      input.reportValidity();
      return;
    }
    input.value = "";
    searchAgain();
  });
}
