import { post } from "./api.js";
import { commandCard, curlCommand } from "./curl.js";
import { byId, element } from "./dom.js";
import { evidenceCard } from "./evidence.js";
import { PAIRS } from "./examples.js";
import { Panel } from "./panel.js";
import { eventCard, eventVerdict, topicCard, topicVerdict, untrainedCard, warningList } from "./verdicts.js";

const SIDES = ["a", "b"];
const EVENT_ROUTE = "similarity/granular";
const TOPIC_ROUTE = "similarity/abstract";

const panel = new Panel("compare");
// Dates of articles that came from a file. They count in the verdict, until the article is edited.
const published = {};

export function setUpCompare() {
  const form = byId("compare-form");
  for (const pair of PAIRS) {
    const onclick = (event) => comparePair(pair, event.currentTarget);
    byId("examples").append(element("button", { onclick, "aria-pressed": false }, pair.name));
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    compare();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    compare();
  });
  form.addEventListener("input", ({ target }) => {
    if (target.matches("select")) return panel.result.hidden || compare();
    delete published[target.id.at(-1)];
    markExample(null);
    panel.markStale("Edited since the last comparison.");
  });
}

export function comparePair(pair, exampleButton = null) {
  for (const side of SIDES) {
    byId(`title-${side}`).value = pair[side].title ?? "";
    byId(`text-${side}`).value = pair[side].text ?? "";
    published[side] = pair[side].published;
  }
  markExample(exampleButton);
  compare();
}

function markExample(chosen) {
  for (const button of byId("examples").querySelectorAll("button")) {
    button.setAttribute("aria-pressed", button === chosen);
  }
}

function article(side) {
  const [title, text] = ["title", "text"].map((part) => byId(`${part}-${side}`).value.trim() || undefined);
  if (!title && !text) {
    byId(`text-${side}`).focus();
    throw new Error(`article ${side.toUpperCase()} needs a headline or a text`);
  }
  return { title, text, published: published[side] };
}

function compare() {
  panel.run("Comparing…", async (signal) => {
    const method = byId("compare-method").value;
    const pair = { a: article("a"), b: article("b"), model: byId("compare-model").value || undefined };
    const eventRequest = { ...pair, method, explain: true };
    const topicRequest = { ...pair, method: method === "fast" ? "hybrid" : method };
    const [event, topic] = await Promise.all([
      ask(EVENT_ROUTE, eventRequest, signal),
      ask(TOPIC_ROUTE, topicRequest, signal),
    ]);
    const commands = [
      event && { label: "the event request", command: curlCommand(EVENT_ROUTE, eventRequest) },
      topic && { label: "the topic request", command: curlCommand(TOPIC_ROUTE, topicRequest) },
    ];
    const nodes = [
      element(
        "div.sides",
        event ? eventCard(event) : untrainedCard("Event"),
        topic ? topicCard(topic) : untrainedCard("Topic"),
      ),
      warningList([event, topic].filter(Boolean)),
      event && evidenceCard(pair, event.evidence),
      commandCard("The same with curl", commands.filter(Boolean)),
    ];
    const verdicts = [event && eventVerdict(event), topic && topicVerdict(topic)];
    return { nodes, summary: `${verdicts.filter(Boolean).join(". ")}.` };
  });
}

/** Null if the model lacks the task. */
async function ask(route, request, signal) {
  try {
    return await post(route, request, signal);
  } catch (error) {
    if (error.code === "task_not_trained") return null;
    throw new Error(error.message.replace(/^([ab]): /, (_, side) => `article ${side.toUpperCase()}: `));
  }
}
