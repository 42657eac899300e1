/** The list of jobs. The studio keeps it, so it is the same after a reload and in every tab. */
import { get, post, Problem } from "./api.js";
import { byId, chip, fill, make } from "./dom.js";
import { named, say } from "./language.js";
import { showProblem, withoutFolders } from "./problems.js";
import { catalogue, state, watch } from "./state.js";

/**
 * @typedef {{id: number, title: string, live: boolean, step: string, share: number, status: string,
 *   state: "waiting" | "running" | "done" | "failed" | "cancelled" | "stopped", warnings: string[],
 *   kept: string[], command: string, error: string, hint?: string}} Job
 */

/** It sends "change" with each new list. */
export const jobs = Object.assign(new EventTarget(), { list: /** @type {Job[]} */ ([]) });

/** A row is built again only when more than its progress changes. @type {Map<number, {row: HTMLElement, built: string}>} */
const rows = new Map();
let timer = 0;
let turn = 0;

/** @param {Job} job */
export const isActive = (job) => job.state === "waiting" || job.state === "running";

/** @type {(job: Job, verb: "cancel" | "again" | "remove") => Promise<void>} */
export const changeJob = (job, verb) =>
  post("job", {}, { id: job.id, do: verb }).then(refreshJobs, (problem) => showProblem(byId("export-problem"), problem));

/** @type {(button: HTMLElement, text: string) => Promise<void>} */
export async function copy(button, text) {
  await navigator.clipboard.writeText(text);
  button.textContent = say("copied");
  setTimeout(() => (button.textContent = say("copy")), 1500);
}

/** @param {Job} job */
function parts(job) {
  /** @type {(verb: "cancel" | "again" | "remove", text: string) => HTMLElement} */
  const button = (verb, text) => chip(verb === "again" ? verb : "end", text, () => changeJob(job, verb));
  const link = (/** @type {string} */ name) => make("a", { href: `outputs/${encodeURIComponent(name)}`, download: name }, name);
  const problem = make("div", { className: "problem", role: "alert" });
  showProblem(problem, job.state === "failed" && new Problem(job));
  const copier = chip("copy", say("copy"), () => copy(copier, job.command));
  copier.title = say("sameCommand");
  return [
    make("div", { className: "row" },
      make("strong", { className: "title" }, job.live ? say("live") : job.title),
      make("span", { className: "state note" }),
      !isActive(job) && job.state !== "done" && !job.live && button("again", say("again")),
      isActive(job) ? button("cancel", say(job.live ? "stop" : "cancel")) : button("remove", say("remove"))),
    job.state === "running" && !job.live && make("progress", { ariaLabel: job.title }),
    job.kept.length > 0 && make("div", { className: "row" }, ...job.kept.map(link)),
    problem,
    make("ul", { className: "warnings" }, ...job.warnings.map((text) => make("li", { lang: "en" }, withoutFolders(text)))),
    make("div", { className: "row unbroken" }, make("code", { title: say("sameCommand") }, job.command), copier),
  ];
}

/** @param {Job} job */
function rowFor(job) {
  const entry = rows.get(job.id) ?? { row: make("li", { className: "job" }), built: "" };
  const { row } = entry;
  const built = JSON.stringify([state.language, job.state, job.warnings]);
  if (built !== entry.built) fill(row, parts(job));
  rows.set(job.id, { row, built });
  row.dataset.state = job.state;
  const stepping = job.state === "running" && job.step && !job.live;
  const label = /** @type {HTMLElement} */ (row.querySelector(".state"));
  label.textContent = stepping ? `${named(job.step)} ${Math.round(100 * job.share)}%` : say(job.state);
  if (stepping) row.querySelector("progress")?.setAttribute("value", String(job.share));
  return row;
}

function render() {
  const list = byId("jobs");
  const wanted = jobs.list.map(rowFor);
  for (const row of [...list.children]) if (!wanted.includes(/** @type {HTMLElement} */ (row))) row.remove();
  wanted.forEach((row, index) => list.children[index] !== row && list.insertBefore(row, list.children[index] ?? null));
  byId("jobs-note").textContent = say(wanted.length > 0 ? "keptIn" : "noJobs", `${catalogue.folder}/outputs`);
}

/** This also notices when the studio has stopped. */
export async function refreshJobs() {
  clearTimeout(timer);
  const own = ++turn;
  const answer = await get("jobs").catch((/** @type {Error} */ problem) => problem);
  if (own !== turn) return;
  showProblem(byId("trouble"), answer instanceof Error && answer);
  if (Array.isArray(answer)) jobs.list = answer;
  render();
  jobs.dispatchEvent(new Event("change"));
  timer = window.setTimeout(refreshJobs, jobs.list.some(isActive) ? 300 : 3000);
}

export function mountJobs() {
  watch(["language"], render);
  refreshJobs();
}
