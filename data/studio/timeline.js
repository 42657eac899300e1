/** Two views of time: the whole film with its sections, and a few seconds with their beats and foot contacts. */
import { get } from "./api.js";
import { byId, clamp } from "./dom.js";
import { say } from "./language.js";
import { clock, duration, frame, player, seek, sourceTime } from "./player.js";
import { state, watch } from "./state.js";

/** @typedef {{context: CanvasRenderingContext2D, width: number, from: number, to: number, x: (time: number) => number}} View */

const detailSeconds = 10;
const labelWidth = 72;
const sectionColours = ["#f0a04b", "#5fb0d9", "#8bc47a", "#d98bc4", "#b09ce8", "#e0c84f"];
/** As capture draws them: the left is orange. */
const footColours = ["#ee8a2b", "#3f97dc"];

/** @type {{duration: number, levels: number[]} | undefined} */
let outline;
/** @type {{beats: {time_s: number, position: number}[], sections: {start_s: number, end_s: number, label: number}[]} | undefined} */
let song;
let heard = { sound: "", parts: /** @type {Record<string, Promise<any> | undefined>} */ ({}) };
/** Where the detail begins. It turns like a page, and stays while it is dragged on. */
let page = 0;

/** @type {(id: string, from: number, to: number, left: number) => View} */
function openView(id, from, to, left) {
  const canvas = byId(id, "canvas");
  const width = canvas.clientWidth;
  Object.assign(canvas, { width: width * devicePixelRatio, height: canvas.clientHeight * devicePixelRatio });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  return { context, width, from, to, x: (time) => left + ((time - from) / (to - from)) * (width - left) };
}

const ink = () => getComputedStyle(byId("detail")).color;
const soundStart = () => player.film?.soundStart ?? 0;

/** @type {(view: View, from: number, to: number, top: number, height: number) => void} */
function drawSpan({ context, x, ...view }, from, to, top, height) {
  const [start, end] = [x(Math.max(from, view.from)), x(Math.min(to, view.to))];
  if (end > start) context.fillRect(start, top, Math.max(end - start - 1, 1), height);
}

/** @type {(view: View, middle: number, reach: number) => void} */
function drawWaveform({ context, width, from, to, x }, middle, reach) {
  if (!outline) return;
  const { levels } = outline;
  const stepsPerSecond = levels.length / outline.duration;
  const left = x(from);
  const stepAt = (/** @type {number} */ pixel) => Math.floor((soundStart() + from + ((pixel - left) / (width - left)) * (to - from)) * stepsPerSecond);
  Object.assign(context, { fillStyle: ink(), globalAlpha: 0.55 });
  for (let pixel = left; pixel < width; pixel += 2) {
    const part = levels.slice(stepAt(pixel), Math.max(stepAt(pixel + 2), stepAt(pixel) + 1));
    const height = (part.reduce((sum, level) => sum + level, 0) / part.length / 100) * reach + 0.5;
    context.fillRect(pixel, middle - height, 1.5, 2 * height);
  }
  context.globalAlpha = 1;
}

function drawWhole() {
  const view = openView("whole", 0, duration(), 0);
  const { context, x } = view;
  for (const { start_s, end_s, label } of song?.sections ?? []) {
    const [from, to] = [Math.max(start_s - soundStart(), 0), end_s - soundStart()];
    Object.assign(context, { fillStyle: sectionColours[label % sectionColours.length], globalAlpha: 0.4 });
    drawSpan(view, from, to, 0, 40);
    Object.assign(context, { fillStyle: ink(), globalAlpha: 1 });
    if (x(to) - x(from) > 14) context.fillText(String.fromCharCode(65 + (label % 26)), x(from) + 4, 11);
  }
  drawWaveform(view, 25, 15);
  Object.assign(byId("whole").dataset, { levels: outline?.levels.length ?? 0, sections: song?.sections.length ?? 0 });
}

function drawDetail() {
  const span = Math.min(detailSeconds, duration());
  if (player.time < page || player.time > page + span) page = player.time - span / 10;
  page = clamp(page, 0, duration() - span);
  const view = openView("detail", page, page + span, labelWidth);
  const { context, x } = view;
  drawWaveform(view, 23, 20);
  context.fillStyle = ink();
  const rows = /** @type {const} */ ([["sound", 27], ["beats", 56], ["leftFoot", 73], ["rightFoot", 89]]);
  for (const [phrase, y] of rows) context.fillText(say(phrase), 8, y);
  for (const { time_s, position } of song?.beats ?? []) {
    const time = time_s - soundStart();
    if (time >= view.from && time <= view.to) context.fillRect(x(time) - 1, position === 1 ? 45 : 52, position === 1 ? 3 : 1.5, position === 1 ? 14 : 7);
  }
  player.film?.feet.forEach((stances, side) => {
    context.fillStyle = footColours[side];
    for (const [from, to] of stances) drawSpan(view, from, to, 64 + 16 * side, 10);
  });
  context.fillStyle = getComputedStyle(byId("play")).backgroundColor;
  context.fillRect(x(player.time) - 1, 0, 2, 96);
  Object.assign(byId("detail").dataset, { beats: song?.beats.length ?? 0, stances: player.film?.feet.flat().length ?? 0 });
  Object.assign(byId("scrub"), { max: (player.film?.frames ?? 1) - 1, value: frame(), ariaValueText: clock(sourceTime()) });
}

function drawBoth() {
  drawWhole();
  drawDetail();
}

/** The opening goes without, so that the whole film is ready sooner. */
async function loadSound() {
  const { film } = player;
  outline = song = undefined;
  drawBoth();
  if (!film?.sound || film.opening) return;
  // A story's sound is made for each film. Any other is read once, however the looks change.
  const sound = JSON.stringify(state.command === "story" ? film.id : [state.source?.file, state.audio]);
  if (heard.sound !== sound) heard = { sound, parts: {} };
  const { parts } = heard;
  const ask = (/** @type {string} */ part) =>
    (parts[part] ??= get(`preview/${part}`, { id: film.id }).catch(() => (parts[part] = undefined)));
  // Speech has no beat.
  const answers = await Promise.all([ask("outline"), state.command === "story" && !state.audio ? undefined : ask("beats")]);
  if (film !== player.film) return;
  [outline, song] = answers;
  drawBoth();
}

export function mountTimeline() {
  const scrub = byId("scrub", "input");
  scrub.oninput = () => seek(scrub.valueAsNumber / (player.film?.fps ?? 1));
  const detail = byId("detail", "canvas");
  detail.onpointerdown = detail.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    detail.setPointerCapture(event.pointerId);
    const share = clamp((event.offsetX - labelWidth) / (detail.clientWidth - labelWidth), 0, 1);
    seek(page + share * Math.min(detailSeconds, duration()));
  };
  player.addEventListener("film", loadSound);
  player.addEventListener("time", drawDetail);
  new ResizeObserver(drawBoth).observe(byId("overview"));
  watch(["language"], drawBoth);
}
