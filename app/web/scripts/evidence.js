import { element, percent } from "./dom.js";
import { highlighted, marksFor } from "./highlight.js";
import { factList } from "./verdicts.js";

// The classifier has dozens of features. Each counts under the first family that its name fits.
const FAMILIES = [
  [/time_gap/, "Time between them"],
  [/name/, "Names"],
  [/number/, "Numbers"],
  [/weekday|month/, "Dates"],
  [/pair/, "Phrases"],
  [/embedding/, "Meaning"],
  [/interpolated/, "Wording and meaning"],
  [/head|lead/, "Headline and lead"],
  [/length/, "Length"],
  [/topic/, "Topics"],
  [/./, "Wording"],
];
const MOST_DETAILS = 10;
const MOST_PUSHES = 6;
const LEAST_PUSH = 0.005;

export function evidenceCard(articles, evidence) {
  const key = element(
    "p.key",
    element("mark.shared", "name, number or date in both"),
    element("mark.differs", "only in one"),
    element("mark.word", "word in both"),
  );
  return element(
    "section.card.why",
    { "aria-label": "Why" },
    element("header", element("h3", "The details"), key),
    element("div.sides", ["a", "b"].map((side) => reading(articles[side], side, evidence))),
    element("div.sides.breakdown", details(evidence), pushes(evidence.contributions)),
  );
}

function reading({ title, text }, side, evidence) {
  const marks = marksFor(evidence, side);
  const name = `Article ${side.toUpperCase()}`;
  return element(
    "div",
    element("p.eyebrow", name),
    element(
      "div.reading",
      { tabindex: 0, role: "region", "aria-label": `${name}, highlighted` },
      title && element("h4", { dir: "auto" }, highlighted(title, marks)),
      text && element("p", { dir: "auto" }, highlighted(text, marks)),
    ),
  );
}

function details({ shared, only_a, only_b }) {
  function chips(items, selector) {
    const telling = items.filter(({ kind }) => kind !== "word").slice(0, MOST_DETAILS);
    return telling.length ? telling.map(({ text }) => element(selector, text)) : element("span.quiet", "none");
  }
  return element(
    "div",
    element("p.eyebrow", "Weightiest names, numbers and dates"),
    factList([
      ["In both", chips(shared, "mark.shared")],
      ["Only in A", chips(only_a, "mark.differs")],
      ["Only in B", chips(only_b, "mark.differs")],
    ]),
  );
}

function pushes(contributions) {
  const families = new Map();
  for (const [feature, share] of Object.entries(contributions)) {
    const [, name] = FAMILIES.find(([pattern]) => pattern.test(feature));
    const family = families.get(name) ?? { name, share: 0, features: [] };
    family.share += share;
    family.features.push(`${feature} ${share.toFixed(3)}`);
    families.set(name, family);
  }
  const ranked = [...families.values()]
    .filter(({ share }) => Math.abs(share) >= LEAST_PUSH)
    .sort((one, other) => Math.abs(other.share) - Math.abs(one.share))
    .slice(0, MOST_PUSHES);
  const axis = element(
    "li.axis",
    { "aria-hidden": true },
    element("span"),
    element("span.side.differs", "← different"),
    element("span.side.same", "same →"),
  );
  return element(
    "div",
    element("p.eyebrow", "What decided the event"),
    element("ul.pushes", axis, ranked.map((family) => push(family, Math.abs(ranked[0].share)))),
  );
}

function push({ name, share, features }, largest) {
  const bar = element("span.fill", { share: Math.abs(share) / largest });
  return element(
    "li",
    { title: features.join("\n") },
    element("span.name", name),
    element("span.side.differs", share < 0 && bar),
    element("span.side.same", share > 0 && bar),
    element("span.share", `${share < 0 ? "−" : "+"}${percent(Math.abs(share))}`),
  );
}
