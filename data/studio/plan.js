/** Edits a story's plan, as a form or as its XML. docs/reference/plan.md describes the elements. */
import { post } from "./api.js";
import { byId, chip, fill, labelled, make, menu } from "./dom.js";
import { named, say } from "./language.js";
import { catalogue, change, state, watch } from "./state.js";

const moods = ["neutral", "happy", "loving", "shy", "sad", "angry", "surprised", "tired"];
const shots = ["auto", "establishing", "two-shot", "close", "reaction"];

/** @type {XMLDocument} */
let plan = document.implementation.createDocument(null, "plan");
/** What the form shows, so that its own edits do not build it again. */
let shown = "";

const all = (/** @type {string} */ tag) => [...plan.getElementsByTagName(tag)];
const ids = (/** @type {string} */ tag) => all(tag).map((element) => element.getAttribute("id") ?? "");

/** @type {(parent: Element, tag: string, attributes?: Record<string, string>) => Element} */
function add(parent, tag, attributes = {}) {
  const element = plan.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent.append("  ", element, "\n  ");
  return element;
}

const part = (/** @type {string} */ tag) => all(tag)[0] ?? add(plan.documentElement, tag);

/** @param {boolean} rebuild The form itself changes. */
function save(rebuild) {
  shown = new XMLSerializer().serializeToString(plan).replace(/\n\s*\n/g, "\n").replace("?><", "?>\n<");
  change({ plan: shown });
  if (rebuild) renderForm();
}

function addActor() {
  const avatar = ["girl", "boy", "bun", "pony", "mei"].find((name) => !ids("actor").includes(name)) ?? "bun";
  add(part("cast"), "actor", { id: avatar, avatar });
  return avatar;
}

/** Gives an action the partner and the prop that it needs. @param {Element} action */
function complete(action) {
  const [name, who, whom, prop] = ["name", "who", "whom", "prop"].map((key) => action.getAttribute(key) ?? "");
  if (prop && !ids("prop").includes(prop)) add(part("props"), "prop", { id: prop, holder: who.split(" ")[0] });
  if (!catalogue.actions.some((known) => known.name === name && known.forTwo)) return;
  const doer = who.split(" ")[0];
  action.setAttribute("who", doer);
  if (!whom || whom === doer) action.setAttribute("whom", ids("actor").find((id) => id !== doer) ?? addActor());
}

/**
 * @param {Element} element
 * @param {string} key The attribute.
 * @param {string[]} values The first is the default.
 * @param {import("./language.js").Phrase} label
 */
function choice(element, key, values, label) {
  const name = `${element.tagName}-${all(element.tagName).indexOf(element)}-${key}`;
  const options = [...new Set(values)].map((value) => /** @type {[string, string]} */ ([value, named(value) || `(${say(label)})`]));
  return menu(name, say(label), options, element.getAttribute(key) ?? values[0], (value) => {
    if (value) element.setAttribute(key, value);
    else element.removeAttribute(key);
    if (element.tagName === "action") complete(element);
    // A set that was picked for the picture would overrule the plan's.
    if (key === "set" && state.set) change({ set: "" });
    // An avatar that was picked from the pictures would overrule the plan's.
    const actor = all("actor").indexOf(element);
    if (actor >= 0 && actor < state.avatars.length) change({ avatars: state.avatars.map((old, i) => (i === actor ? value : old)) });
    save(true);
  });
}

/** @type {(action: Element, index: number, actions: Element[]) => HTMLElement} */
function actionRow(action, index, actions) {
  const words = make("input", { type: "text", name: `words-${index}`, ariaLabel: say("words"), placeholder: say("words"), value: action.textContent ?? "" });
  words.onchange = () => {
    action.textContent = words.value;
    save(false);
  };
  /** @type {(phrase: "earlier" | "remove", usable: boolean, edit: () => void) => HTMLElement} */
  const button = (phrase, usable, edit) =>
    Object.assign(chip(`${phrase}-${index}`, say(phrase), () => [edit(), save(true)]), { disabled: !usable });
  const swap = () => {
    const mark = plan.createComment("");
    action.replaceWith(mark);
    actions[index - 1].replaceWith(action);
    mark.replaceWith(actions[index - 1]);
  };
  return make("div", { className: "action row", role: "group", ariaLabel: say("step", index + 1) },
    choice(action, "who", [...ids("actor"), ids("actor").join(" ")], "whoActs"),
    choice(action, "name", catalogue.actions.map((known) => known.name), "action"),
    choice(action, "whom", ["", ...ids("actor")], "partner"),
    choice(action, "prop", ["", ...ids("prop"), ...catalogue.props], "prop"),
    choice(action, "mood", ["", ...moods], "mood"),
    choice(action, "shot", ["", ...shots], "shot"),
    words, button("earlier", index > 0, swap), button("remove", actions.length > 1, () => action.remove()));
}

function renderForm() {
  const scene = part("scene");
  const addAction = () => [add(part("actions"), "action", { name: "wave", who: ids("actor")[0] }), save(true)];
  fill(byId("plan-form"), [
    make("div", { className: "row" },
      labelled(say("set"), choice(scene, "set", ["room", ...catalogue.sets], "set")),
      labelled(say("light"), choice(scene, "light", ["day", "dusk", "night"], "light")),
      labelled(say("weather"), choice(scene, "weather", ["clear", "rain", "snow"], "weather"))),
    make("div", { className: "row" },
      ...all("actor").map((actor, i) => labelled(ids("actor")[i], choice(actor, "avatar", [ids("actor")[i], ...catalogue.cast].filter((name) => catalogue.cast.includes(name)), "playedBy"))),
      all("actor").length < 4 && chip("add-actor", say("addActor"), () => [addActor(), save(true)])),
    ...all("action").map(actionRow),
    make("div", { className: "row" }, chip("add-action", say("addAction"), addAction)),
  ]);
}

async function load() {
  const { command, message, seed } = state;
  byId("plan").hidden = command !== "story";
  byId("replan").hidden = !state.plan || !message;
  if (command !== "story") return;
  // The preview reports a message that cannot be planned.
  const text = state.plan || (await post("plan", { message, seed }).catch(() => ({ plan: "" }))).plan;
  if (message !== state.message || (state.plan && text !== state.plan)) return;
  byId("plan-xml", "textarea").value = text;
  if (text === shown) return;
  shown = text;
  plan = new DOMParser().parseFromString(text, "application/xml");
  byId("plan-form").hidden = plan.querySelector("parsererror") !== null;
  renderForm();
}

export function mountPlan() {
  const xml = byId("plan-xml", "textarea");
  xml.onchange = () => change({ plan: xml.value });
  byId("replan").onclick = () => change({ plan: "" });
  watch(["command", "message", "plan", "seed"], load);
  watch(["language"], renderForm);
}
