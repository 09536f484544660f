// Small shapes that the other drawing is made of.

/** @typedef {CanvasRenderingContext2D} Pen */

const OUTLINE = { strokeStyle: "#10151ccc", lineWidth: 0.04 };

/** An outlined ellipse, in metres. @type {(pen: Pen, fill: string, x: number, y: number, across: number, along?: number) => void} */
export function blob(pen, fill, x, y, across, along = across) {
  Object.assign(pen, OUTLINE, { fillStyle: fill });
  pen.beginPath();
  pen.ellipse(x, y, across, along, 0, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

/** An outlined box around a middle, in metres. @type {(pen: Pen, fill: string, x: number, y: number, width: number, length: number) => void} */
export function slab(pen, fill, x, y, width, length) {
  Object.assign(pen, OUTLINE, { fillStyle: fill });
  pen.beginPath();
  pen.roundRect(x - width / 2, y - length / 2, width, length, 0.06);
  pen.fill();
  pen.stroke();
}

/** @type {(pen: Pen, colour: string, width: number, points: [number, number][]) => void} */
export function stroke(pen, colour, width, points) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
}

/** A path to travel, in pixels. @type {(pen: Pen, points: [number, number][]) => void} */
export function route(pen, points) {
  const end = points.at(-1);
  if (!end) return;
  pen.setLineDash([2, 7]);
  stroke(pen, "#f2b544", 3, points);
  pen.setLineDash([]);
  pen.beginPath();
  pen.arc(...end, 6, 0, 2 * Math.PI);
  pen.stroke();
}

/** Centred text, in pixels. @type {(pen: Pen, text: string, colour: string, x: number, y: number) => void} */
export function caption(pen, text, colour, x, y) {
  Object.assign(pen, { font: "600 11px system-ui, sans-serif", textAlign: "center", lineJoin: "round" });
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#0b0f14c0", lineWidth: 3 });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
