// Which part of the map is shown, and the gestures that change that.

const MAX_PX_PER_M = 24;
/** A press that travels less than this is a click. */
const CLICK_PX = 5;
const KEY_PAN_PX = 60;

/** Fires `change` when the view does, and `pan` when the admin moves it. North, which is -Z, is up. */
export class Viewport extends EventTarget {
  x = 0;
  z = 0;
  /** CSS pixels to the metre. */
  scale = 1;
  #sizeM = 1000;
  #width = 1;
  #height = 1;
  #canvas;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(left: number, top: number) => void} onClick
   */
  constructor(canvas, onClick) {
    super();
    this.#canvas = canvas;
    new ResizeObserver(() => this.#resize()).observe(canvas);
    this.#followPointers(onClick);
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        this.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
      },
      { passive: false },
    );
    canvas.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
      if (event.ctrlKey || event.metaKey || !(way || factor)) return;
      event.preventDefault();
      if (way) this.#pan((way[0] ?? 0) * KEY_PAN_PX, (way[1] ?? 0) * KEY_PAN_PX);
      if (factor) this.zoom(factor);
    });
  }

  /** @type {(x: number, z: number) => [number, number]} */
  toScreen = (x, z) => [
    (x - this.x) * this.scale + this.#width / 2,
    (z - this.z) * this.scale + this.#height / 2,
  ];

  /** @type {(left: number, top: number) => [number, number]} */
  toWorld = (left, top) => [
    (left - this.#width / 2) / this.scale + this.x,
    (top - this.#height / 2) / this.scale + this.z,
  ];

  /** @type {(left: number, top: number, margin: number) => boolean} */
  shows = (left, top, margin) =>
    left > -margin && top > -margin && left < this.#width + margin && top < this.#height + margin;

  /** Shows the whole map. */
  fit(sizeM = this.#sizeM) {
    this.#sizeM = sizeM;
    this.scale = this.#fittingScale();
    this.centre(0, 0);
  }

  /**
   * @param {number} x
   * @param {number} z
   */
  centre(x, z) {
    const edge = this.#sizeM / 2;
    [this.x, this.z] = [Math.max(-edge, Math.min(edge, x)), Math.max(-edge, Math.min(edge, z))];
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Keeps what is at (`left`, `top`) in place.
   * @param {number} factor
   */
  zoom(factor, left = this.#width / 2, top = this.#height / 2) {
    const [x, z] = this.toWorld(left, top);
    this.scale = Math.max(this.#fittingScale(), Math.min(MAX_PX_PER_M, this.scale * factor));
    const [movedX, movedZ] = this.toWorld(left, top);
    this.centre(this.x + x - movedX, this.z + z - movedZ);
  }

  #fittingScale() {
    return Math.min(this.#width, this.#height) / this.#sizeM;
  }

  #resize() {
    const magnified = this.scale / this.#fittingScale();
    const wasSized = this.#width > 1;
    [this.#width, this.#height] = [
      Math.max(1, this.#canvas.clientWidth),
      Math.max(1, this.#canvas.clientHeight),
    ];
    this.scale = this.#fittingScale();
    this.zoom(wasSized ? magnified : 1);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #pan(right, down) {
    this.dispatchEvent(new Event("pan"));
    this.centre(this.x - right / this.scale, this.z - down / this.scale);
  }

  /** @param {(left: number, top: number) => void} onClick */
  #followPointers(onClick) {
    /** @type {Map<number, PointerEvent>} */
    const held = new Map();
    let isDragging = false;
    /** @type {(a: PointerEvent, b: PointerEvent) => number} */
    const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    this.#canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#canvas.setPointerCapture(event.pointerId);
      isDragging = held.size > 0;
      held.set(event.pointerId, event);
    });
    this.#canvas.addEventListener("pointermove", (event) => {
      const last = held.get(event.pointerId);
      if (!last || (!isDragging && apart(last, event) < CLICK_PX)) return;
      isDragging = true;
      held.set(event.pointerId, event);
      const other = [...held.values()].find((pointer) => pointer !== event);
      if (other)
        this.zoom(apart(event, other) / Math.max(1, apart(last, other)), other.offsetX, other.offsetY);
      else this.#pan(event.clientX - last.clientX, event.clientY - last.clientY);
    });
    this.#canvas.addEventListener("pointerup", (event) => {
      if (held.delete(event.pointerId) && !isDragging) onClick(event.offsetX, event.offsetY);
    });
    this.#canvas.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  }
}
