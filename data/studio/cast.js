/** Who performs, in what, and with what face. */
import { address, get } from "./api.js";
import { askForFile, byId, checkbox, chip, fill, labelled, make, menu, toggled } from "./dom.js";
import { named, say } from "./language.js";
import { attempt } from "./problems.js";
import { castSize, catalogue, change, fileName, state, upload, watch } from "./state.js";

/** @typedef {{credit: string, flat: boolean, expressions: string[], items: string[]}} Facts */

/** @type {[string, string][]} */
const crowdSizes = ["12", "50", "200", "1000"].map((size) => [size, size]);

/** @type {Map<string, Facts>} */
const known = new Map();
/** Kept, so that a picture is fetched once. @type {Map<string, HTMLImageElement>} */
const pictures = new Map();

/** A story and a crowd cast themselves until the user picks. */
const castsItself = () => state.view === "film" && (state.command === "story" || (state.command === "dance" && state.crowd > 0));

/** All else starts with the bun. */
function chosen() {
  const picked = state.avatars.slice(0, castSize());
  return picked.length > 0 || castsItself() ? picked : ["bun"];
}

/** @type {(names: string[]) => Promise<Facts[]>} */
const factsOf = (names) =>
  Promise.all(
    (names.length > 0 ? names : ["girl"]).map(async (name) => {
      const facts = known.get(name) ?? (await get("avatar", { name }));
      known.set(name, facts);
      return facts;
    }),
  );

/** What the new cast cannot wear or show is dropped. @param {string[]} avatars */
async function recast(avatars) {
  const facts = await factsOf(avatars);
  change({
    avatars,
    outfits: state.outfits.filter((item) => item.includes("/") || facts.some((one) => one.items.includes(item))),
    expressions: state.expressions.filter((name) => facts.some((one) => one.expressions.includes(name))),
  });
}

/** @param {string} name */
function pick(name) {
  const now = chosen();
  if (castSize() > 1) return recast(toggled(now, name).slice(-castSize()));
  return recast(now.includes(name) && castsItself() ? [] : [name]);
}

/** @param {File} file */
export async function takeAvatar(file) {
  const facts = await upload("avatars", file);
  known.set(facts.file, facts);
  if (!chosen().includes(facts.file)) await pick(facts.file);
}

/** @param {string} name */
function tile(name) {
  const place = chosen().indexOf(name);
  const picture = pictures.get(name) ?? make("img", { src: address("portrait", { name }), alt: "", draggable: false });
  pictures.set(name, picture);
  const title = name.includes("/") ? fileName(name) : named(name);
  const onclick = () => attempt(byId("cast-problem"), () => pick(name));
  return make("button", { name, title, onclick, ariaPressed: String(place >= 0) }, picture, make("span", {}, title),
    place >= 0 && castSize() > 1 && make("b", { ariaHidden: "true" }, String(place + 1)));
}

function renderAvatars() {
  const scripted = state.view === "film" && state.command === "run";
  byId("cast").hidden = scripted;
  byId("script-note").hidden = !scripted;
  const onclick = () => askForFile((file) => attempt(byId("cast-problem"), () => takeAvatar(file)));
  const add = make("button", { name: "add", className: "add", onclick }, say("ownAvatar"));
  fill(byId("avatars"), [...[...catalogue.cast, ...catalogue.avatars].map(tile), add]);
  const groups = state.view === "film" && ["dance", "story"].includes(state.command);
  const crowd = menu("crowd", say("crowd"), [["0", say("off")], ...crowdSizes], String(state.crowd), (size) => change({ crowd: Number(size) }));
  fill(byId("group"), [
    groups && checkbox("group", say("several"), state.group, (group) => change({ group })),
    groups && state.command === "dance" && labelled(say("crowd"), crowd),
  ]);
}

/** Visemes, brows and gazes are the performance's own. */
const driven = /^(aa|ih|ou|ee|oh|neutral|(look|brow)(Up|Down|Left|Right))$/;

async function renderDress() {
  const names = chosen();
  const facts = await factsOf(names);
  if (String(names) !== String(chosen())) return;
  const all = (/** @type {"items" | "expressions"} */ key) => [...new Set(facts.flatMap((one) => one[key]))];
  byId("credit").textContent = names.length > 0 ? facts.filter((_, i) => names[i].includes("/")).map((one) => one.credit).join(" ")
    : say(state.command === "story" ? "storyCasts" : "crowdCasts");

  const wear = (/** @type {string} */ item) => change({ outfits: toggled(state.outfits, item) });
  const takeOutfit = (/** @type {File} */ file) =>
    attempt(byId("cast-problem"), async () => {
      const { file: item } = await upload("outfits", file);
      if (!state.outfits.includes(item)) wear(item);
    });
  fill(byId("outfits"), [
    ...[...all("items"), ...catalogue.outfits].map((item) => chip(item, named(fileName(item)), () => wear(item), state.outfits.includes(item))),
    chip("add", say("ownFile"), () => askForFile(takeOutfit)),
  ]);

  const faces = all("expressions").filter((name) => !driven.test(name));
  const hold = (/** @type {string} */ name) => change({ expressions: toggled(state.expressions, name) });
  byId("expression-title").hidden = faces.length === 0;
  fill(byId("expressions"), faces.map((name) => chip(name, named(name), () => hold(name), state.expressions.includes(name))));
}

export function mountCast() {
  const shared = /** @type {const} */ (["language", "view", "command", "avatars", "group", "crowd", "catalogue"]);
  watch([...shared], renderAvatars);
  watch([...shared, "outfits", "expressions"], () => attempt(byId("cast-problem"), renderDress));
}
