import { go, linkTo } from "../address.js";
import { post } from "../api.js";
import { button, element, fill, form, reveal } from "../dom.js";
import { PAIRS } from "../examples.js";
import { tabMemory } from "../memory.js";
import { otherLanguageOffer, scoringFields, scoringHelp, scoringOf, setModel } from "../models.js";
import { inputError, Task } from "../task.js";
import { clearToast, toast } from "../toast.js";
import { commandCard, curlCommand } from "./curl.js";
import { evidenceCard } from "./evidence.js";
import { eventCard, eventVerdict, topicCard, topicVerdict, untrainedCard, warningList } from "./verdicts.js";

const SIDES = ["a", "b"];
const PARTS = ["title", "text", "published"];
const EVENT_ROUTE = "similarity/granular";
const TOPIC_ROUTE = "similarity/abstract";
const DEFAULTS = { method: "hybrid" };
const LONGEST_ADDRESS = 100_000;

const result = element("div.result.stack", { id: "compare-result", hidden: "" });
const task = new Task(result);
const inputs = form(
  "form.stack",
  compare,
  element("div.sides", SIDES.map(editor)),
  element(
    "div.actions",
    element("button.primary", { "aria-keyshortcuts": "Control+Enter Meta+Enter" }, "Compare"),
    element("span.quiet.shortcut", element("kbd", "Ctrl"), " ", element("kbd", "Enter")),
    task.status,
    scoringFields(DEFAULTS),
  ),
);
let shownAddress = null;

export function compareView() {
  inputs.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    inputs.requestSubmit();
  });
  inputs.addEventListener("input", ({ target }) => {
    keepDraft();
    if (!target.closest("fieldset")) return;
    task.stop(result.hidden ? "" : "Edited since the last comparison.");
    result.classList.add("stale");
  });
  inputs.addEventListener("change", ({ target }) => {
    if (!target.closest("fieldset") && !result.hidden) inputs.requestSubmit();
  });
  const examples = PAIRS.map((pair) => button(pair.name, () => tryExample(pair)));
  const node = element(
    "section.stack",
    element("h2", "Do two articles tell the same story?"),
    element(
      "div.examples",
      { role: "group", "aria-label": "Fictional examples" },
      element("span.quiet", "Paste two, or try a fictional pair:"),
      examples,
    ),
    inputs,
    task.error,
    result,
    scoringHelp(),
  );
  return { node, show, hide() {} };
}

function editor(side) {
  const name = `article ${side.toUpperCase()}`;
  const control = (tag, part, label, placeholder, more) =>
    element(tag, {
      name: `${part}_${side}`,
      "aria-label": `${label} of ${name}`,
      placeholder,
      dir: "auto",
      autocomplete: "off",
      ...more,
    });
  return element(
    "fieldset.card.editor",
    element("legend", name),
    control("input.headline", "title", "Headline", "Headline (optional)"),
    control("textarea", "text", "Text", "Text or HTML", { rows: 5 }),
    control("input.date", "published", "Date", "Date, such as 2025-05-05 (optional)"),
  );
}

const values = () => Object.fromEntries(new FormData(inputs));
const hasArticles = (given) => SIDES.some((side) => given[`title_${side}`] || given[`text_${side}`]);
const keepDraft = () => tabMemory.set("draft", { address: shownAddress, values: values() });

function setValues(given) {
  for (const name of Object.keys(values())) inputs.elements[name].value = given[name] ?? DEFAULTS[name] ?? "";
  setModel(inputs.elements.model, given.model);
}

/** An address brings its own pair, unless this tab has since edited that very pair. */
function show({ query }) {
  if (location.hash === shownAddress) return;
  const [draft, isReload] = [tabMemory.get("draft"), shownAddress === null];
  shownAddress = location.hash;
  if (isReload && draft?.address === shownAddress) setValues(draft.values);
  else if (hasArticles(query)) replaceWith(query);
  else return query.long && toast("Those articles were too long for an address. Paste them again.");
  if (Object.keys(query).length) compare();
}

function tryExample(pair) {
  const parts = SIDES.flatMap((side) => PARTS.map((part) => [`${part}_${side}`, pair[side][part]]));
  replaceWith({ ...values(), ...Object.fromEntries(parts) });
  compare();
}

function replaceWith(given) {
  const before = values();
  const isExample = PAIRS.some(({ a, b }) => a.text === before.text_a && b.text === before.text_b);
  setValues(given);
  if (isExample || !hasArticles(before)) return;
  const undo = () => {
    setValues(before);
    compare();
    clearToast();
  };
  toast("That replaced the articles that were here.", button("Undo", undo, ".small"));
}

function compare() {
  const link = linkTo(["compare"], values());
  shownAddress = link.length <= LONGEST_ADDRESS ? link : linkTo(["compare"], { long: "yes" });
  keepDraft();
  go(shownAddress, { replace: true });
  task.run("Comparing…", answer);
}

function article(side) {
  const parts = PARTS.map((part) => [part, inputs.elements[`${part}_${side}`].value.trim() || undefined]);
  const { title, text, published } = Object.fromEntries(parts);
  if (title || text) return { title, text, published };
  inputs.elements[`text_${side}`].focus();
  throw inputError(`article ${side.toUpperCase()} needs a headline or a text`);
}

async function answer(signal) {
  result.classList.add("stale");
  const { model, method, threshold } = scoringOf(inputs);
  const pair = { a: article("a"), b: article("b"), model };
  const eventRequest = { ...pair, method, threshold: threshold ?? undefined, explain: true };
  const topicRequest = { ...pair, method: method === "fast" ? "hybrid" : method };
  const [event, topic] = await Promise.all([
    ask(EVENT_ROUTE, eventRequest, signal),
    ask(TOPIC_ROUTE, topicRequest, signal),
  ]);
  const commands = [
    event && { label: "the event request", command: curlCommand(EVENT_ROUTE, eventRequest) },
    topic && { label: "the topic request", command: curlCommand(TOPIC_ROUTE, topicRequest) },
  ];
  const warnings = [event, topic].flatMap((reply) => reply?.warnings ?? []);
  const offer = otherLanguageOffer(warnings, (name) => (setModel(inputs.elements.model, name), compare()));
  const sides = SIDES.map((side) => ({
    name: `Article ${side.toUpperCase()}`,
    article: event?.evidence.read[side],
  }));
  fill(
    result,
    offer,
    element(
      "div.sides",
      event ? eventCard(event) : untrainedCard("Event"),
      topic ? topicCard(topic) : untrainedCard("Topic"),
    ),
    element("p.quiet", `Decided by the model ${(event ?? topic).model.name}.`),
    warningList(warnings.filter(({ code }) => !offer || code !== "not_english")),
    event && evidenceCard(sides, event.evidence),
    commandCard("The same with curl", commands.filter(Boolean)),
  ).hidden = false;
  result.classList.remove("stale");
  reveal(result);
  return `${[event && eventVerdict(event), topic && topicVerdict(topic)].filter(Boolean).join(". ")}.`;
}

/** Null if the model lacks the task. */
async function ask(route, request, signal) {
  try {
    return await post(route, request, { signal });
  } catch (error) {
    if (error.code === "task_not_trained") return null;
    const side = error.message.match(/^([ab]): (.*)/s);
    throw side ? inputError(`article ${side[1].toUpperCase()}: ${side[2]}`) : error;
  }
}
