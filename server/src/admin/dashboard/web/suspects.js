// Players, ranked by the evidence that they cheat.

import { confirmCommand } from "./actions.js";
import { query } from "./api.js";
import { make } from "./dom.js";
import { may } from "./rights.js";
import { keepFilled } from "./steady.js";
import { button, note, playerLink, table } from "./table.js";

/** @typedef {{score: number, text: string}} Finding */
/**
 * @typedef {{id: number, name: string, online: boolean, score: number, flagged: boolean, evidence: Finding[]}} Suspect
 */

/** The list is ranked, so the first pages have all that matters. */
const MAX_PAGES = 5;

/** @param {import("./world.js").World} world */
export function startSuspects(world) {
  keepFilled(world, "suspects", 5000, async () => {
    if (!may("suspects")) return [note("The suspects module is off, or your account may not read it.")];
    /** @type {{suspects: Suspect[], pages?: number}} */
    const { suspects, pages = 1 } = await query("suspects", "suspects", MAX_PAGES);
    const rows = suspects
      .filter(({ evidence }) => evidence.length > 0)
      .map(({ id, name, online, score, flagged, evidence }) => [
        make("span", "", playerLink(world, { id, name }), make("span", "muted", online ? "" : " offline")),
        make("span", flagged ? "warn" : "muted", `${score.toFixed(2)}${flagged ? " flagged" : ""}`),
        make("div", "", ...evidence.map((it) => make("div", it.score >= 1 ? "" : "muted", it.text))),
        flagged && may("suspects clear")
          ? button(
              "Clear",
              () => confirmCommand(`Forget the evidence: ${name}`, `suspects clear #${id}`),
              `#${id}`,
            )
          : "",
      ]);
    const more = pages > MAX_PAGES ? [note("There are more; the command `suspects` lists them all.")] : [];
    return [
      note("A score of 1 or more is a reason to watch a player, and no proof. Nobody is banned for it."),
      table(["Player", "Score", "Evidence", ""], rows, "Nothing is known of anybody yet."),
      ...more,
    ];
  });
}
