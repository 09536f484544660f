// Numbers and ids, as people read them.

/** @param {number} value NaN if it could not be measured. */
export function figure(value) {
  if (Number.isNaN(value)) return "–";
  return String(value >= 100 ? Math.round(value) : Number(value.toPrecision(value >= 10 ? 3 : 2)));
}

/** @param {number} perSecond */
export function byteRate(perSecond) {
  if (perSecond < 1e3) return `${figure(perSecond)} B/s`;
  return perSecond < 1e6 ? `${figure(perSecond / 1e3)} kB/s` : `${figure(perSecond / 1e6)} MB/s`;
}

/** @param {number} seconds */
export function span(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(seconds / 3600);
  const days = Math.floor(seconds / 86400);
  if (days > 0) return `${days}d ${hours % 24}h`;
  return hours > 0 ? `${hours}h ${minutes % 60}m` : `${minutes}m ${Math.floor(seconds % 60)}s`;
}

/** @param {number[]} position */
export const place = (position) => position.map((metres) => Math.round(metres)).join("\u00a0");

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const HALF_A_YEAR_MS = 183 * 86_400_000;

/**
 * A moment in the browser's time zone. One that is far off gets its year in place of its time.
 * @param {string | number | null} moment
 */
export function dateAndTime(moment) {
  if (moment === null) return "Unknown";
  const date = new Date(moment);
  return (Math.abs(date.getTime() - Date.now()) < HALF_A_YEAR_MS ? DATE_AND_TIME : DATE).format(date);
}

/**
 * `Item.RawMeat` and `raw_meat` are both "Raw meat".
 * @param {string} id
 */
export function label(id) {
  const words = id
    .replace(/^Item\./, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

/**
 * The class that colours a stat for which high is good.
 * @param {number} value
 */
export const tone = (value) => (value < 25 ? "bad" : value < 50 ? "warn" : "good");
