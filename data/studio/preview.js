/** Asks for a preview whenever the choices change: first of its opening, which is ready soon, then of all of it. */
import { get, post, Problem } from "./api.js";
import { byId, fill, make } from "./dom.js";
import { named, say } from "./language.js";
import { player, showFilm } from "./player.js";
import { showProblem, withoutFolders } from "./problems.js";
import { filmOrder, state, watch } from "./state.js";

/** The order that is shown or on its way. */
let asked = "";
/** What it is of, and what is tracked for it. */
let [subject, tracking] = ["", ""];
let turn = 0;
/** The studio's number for the newest preview. */
let latest = 0;
/** @type {Promise<unknown>} */
let sending = Promise.resolve();
/** @type {{step?: string, share?: number} | null} */
let work = null;
/** @type {unknown} */
let failure;

function render() {
  const share = work?.share ? ` ${Math.round(100 * work.share)}%` : "";
  const doing = work ? (work.step ? named(work.step) + share : say("preparing")) : "";
  byId("working").textContent = doing;
  byId("preview").classList.toggle("busy", work !== null);
  byId("preview").ariaBusy = String(work !== null);
  byId("empty").hidden = player.film !== null;
  byId("empty-note").textContent = doing || (failure ? "" : say("emptyPreview"));
  fill(byId("warnings"), (player.film?.warnings ?? []).map((text) => make("li", { lang: "en" }, withoutFolders(text))));
  showProblem(byId("preview-problem"), failure);
}

/**
 * Returns nothing if a later order has taken over.
 * @type {(order: object, own: number) => Promise<import("./player.js").Film | undefined>}
 */
async function prepare(order, own) {
  const { start } = state;
  // The studio keeps the last to arrive, so none may overtake another.
  const answer = sending.then(() => (own === turn ? post("preview", order) : undefined));
  sending = answer.catch(() => undefined);
  const { id = latest, opening } = (await answer) ?? {};
  latest = id;
  while (own === turn) {
    const report = await get("preview/state", { id });
    if (own !== turn) break;
    if (report.state === "ready") return { ...report, id, opening, start };
    if (report.state === "failed") throw new Problem(report);
    if (report.state === "gone") throw new Problem({ error: "another tab has taken over the preview.", hint: "Close it, and reload this one." });
    work = report;
    render();
  }
}

/** @param {boolean} fresh It is of another source or message. */
async function refresh(fresh) {
  const own = ++turn;
  const order = { ...filmOrder(), duration: state.source?.duration };
  [work, failure] = [{}, undefined];
  if (fresh) showFilm(null);
  render();
  try {
    // An opening may fail where the whole does not, as when the dancer comes in late.
    let film = fresh ? await prepare({ ...order, opening: true }, own).catch(() => undefined) : undefined;
    if (film?.opening) {
      showFilm(film);
      render();
    }
    if (own === turn && (!film || film.opening)) film = await prepare(order, own);
    if (!film) return;
    showFilm(film);
  } catch (problem) {
    if (own !== turn) return;
    [failure, asked] = [problem, ""];
    showFilm(null);
  }
  work = null;
  render();
  if (!failure) catchUp();
}

/** Ends a preview that is not ready, which would take time from what the user does next. */
function abandon() {
  if (!work) return;
  [turn, work, asked, subject] = [turn + 1, null, "", ""];
  navigator.sendBeacon(`api/preview/close?id=${latest}`);
}

function catchUp() {
  if (state.view !== "film") return abandon();
  const order = JSON.stringify({ ...filmOrder(), resolution: 0 });
  if (!state.command || order === asked) return;
  const { command, source, start, end, follow, everyone, careful, fps } = state;
  const tracked = JSON.stringify([command, source?.file, start, end, follow, everyone, careful, fps]);
  // Tracking is kept only once it is whole, so a change of looks waits for it.
  if (work && command === "capture" && tracked === tracking) return;
  const earlier = subject;
  subject = JSON.stringify([command, command === "story" ? state.message : source?.file]);
  [asked, tracking] = [order, tracked];
  refresh(subject !== earlier);
}

export function mountPreview() {
  watch(/** @type {(keyof typeof state)[]} */ (Object.keys(state)), catchUp);
  addEventListener("pagehide", abandon);
  watch(["language"], render);
}
