/** The formats to write, and the button that starts the job. */
import { post } from "./api.js";
import { byId, chip, fill, labelled, make, menu, toggled } from "./dom.js";
import { refreshJobs } from "./jobs.js";
import { say } from "./language.js";
import { setPlaying } from "./player.js";
import { attempt } from "./problems.js";
import { change, filmOrder, state, watch } from "./state.js";

/** @type {[import("./language.js").Phrase, string[]][]} */
const families = [
  ["pictures", ["mp4", "webm", "mov", "gif", "png"]],
  ["animation", ["vrma", "glb", "fbx", "bvh", "json", "xml"]],
];

/** @param {string} format */
const offered = (format) => (format !== "xml" || state.command === "story") && (format !== "mp4" || state.background !== "none");

/** MP4 holds no alpha, so WebM stands in for it. */
const chosen = () => [...new Set(state.formats.map((format) => (format === "mp4" && !offered(format) ? "webm" : format)))].filter(offered);

function render() {
  const choice = (/** @type {string} */ format) => {
    const button = chip(format, format.toUpperCase(), () => change({ formats: toggled(chosen(), format) }), chosen().includes(format));
    return Object.assign(button, { disabled: !offered(format) });
  };
  fill(byId("formats"), families.map(([phrase, formats]) =>
    make("div", { className: "row", role: "group", ariaLabel: say(phrase) }, make("span", { className: "note" }, say(phrase)), ...formats.map(choice))));

  /** @type {(key: "resolution" | "fps", values: number[], unit: string) => HTMLElement} */
  const numbers = (key, values, unit) =>
    labelled(say(key), menu(key, say(key), values.map((value) => [String(value), value + unit]), String(state[key]), (value) => change({ [key]: Number(value) })));
  fill(byId("quality"), [numbers("resolution", [360, 720, 1080, 2160], "p"), numbers("fps", [15, 24, 25, 30, 60], "")]);
  byId("export", "button").disabled = !state.command || chosen().length === 0;
}

export function mountExport() {
  watch(["language", "command", "background", "formats"], render);
  byId("export").onclick = () =>
    attempt(byId("export-problem"), async () => {
      await post("jobs", { ...filmOrder(), orbit: state.orbit, formats: chosen() });
      // The export gets the whole computer.
      setPlaying(false);
      await refreshJobs();
      byId("jobs").firstElementChild?.scrollIntoView({ block: "nearest" });
    });
}
