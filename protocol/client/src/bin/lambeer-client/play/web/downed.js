// What a player who is down is shown: the little that they can still do.

import { byId, setChildren } from "./dom.js";
import { game, mine, watch } from "./state.js";
import { button, invoke, working } from "./verbs.js";

export const isDown = () => mine("downed_s") !== undefined;

watch(["me"], () => {
  const verbs = isDown() ? working(game.me?.verbs ?? []) : [];
  setChildren(
    byId("last-resort"),
    verbs.map((verb) => button(verb.label, invoke("player", verb))),
  );
});
