// The crafting panel. What can be made now comes first.

import { button, byId, make, setChildren } from "./dom.js";
import { title, total } from "./items.js";
import { game, watch } from "./state.js";

/** @param {import("./state.js").Amounts} amounts */
const list = (amounts) => amounts.map(([kind, count]) => title({ kind, count })).join(", ");

/** @param {import("./state.js").Recipe} recipe */
const lacks = ({ inputs }) =>
  inputs.some(([kind, count]) => total(game.inventory.carried.filter((item) => item.kind === kind)) < count);

watch(["inventory", "rules"], () => {
  const rows = game.rules.recipes
    .toSorted((a, b) => Number(lacks(a)) - Number(lacks(b)))
    .map((recipe) => {
      const needs = `${list(recipe.inputs)} · ${recipe.seconds} s${recipe.needsHeat ? " · at a fire" : ""}`;
      const craft = Object.assign(button("Craft", { do: "craft", recipe: recipe.id }), {
        disabled: lacks(recipe),
      });
      return make(
        "div",
        "item row",
        make("span", "head", make("b", "", list(recipe.outputs)), make("small", "", needs)),
        craft,
      );
    });
  setChildren(byId("crafting"), rows);
});
