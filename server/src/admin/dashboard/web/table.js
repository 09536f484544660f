// The small parts that lists are made of.

import { make } from "./dom.js";

/** @param {string} text */
export const note = (text) => make("p", "note", text);

/**
 * @param {string} text
 * @param {() => void} onClick
 * @param {string} key Tells it from a button that looks the same and does something else.
 */
export function button(text, onClick, key, className = "small") {
  const made = make("button", className, text);
  made.type = "button";
  made.dataset.key = key;
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    onClick();
  });
  return made;
}

/**
 * A player's name, which selects them. One from an earlier world has no id, and is only text.
 * @param {import("./world.js").World} world
 * @param {{id: number | null, name: string}} player
 */
export function playerLink(world, { id, name }) {
  return id === null
    ? make("span", "muted", name)
    : button(name, () => world.select(id, name), `#${id}`, "link");
}

/**
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 * @param {string} ifEmpty
 */
export function table(headings, rows, ifEmpty) {
  if (rows.length === 0) return note(ifEmpty);
  const head = make("tr", "", ...headings.map((heading) => make("th", "", heading)));
  const body = rows.map((cells) => make("tr", "", ...cells.map((cell) => make("td", "", cell))));
  return make("table", "", make("thead", "", head), make("tbody", "", ...body));
}
