import { element } from "../dom.js";
import { percent } from "../words.js";
import { detailsOf, highlighted, markOf, spansIn } from "./highlight.js";
import { factList } from "./verdicts.js";

// The classifier has dozens of features. Each counts under the first family that its name fits.
const FAMILIES = [
  [/time_gap/, "Time between them"],
  [/name/, "Names"],
  [/number/, "Numbers"],
  [/weekday|month/, "Dates"],
  [/pair/, "Phrases"],
  [/embedding/, "Meaning"],
  [/interpolated/, "Overall likeness"],
  [/head|lead/, "Opening lines"],
  [/length/, "Length"],
  [/topic/, "Topics"],
  [/./, "Wording"],
];
const MOST_DETAILS = 10;
const MOST_PUSHES = 6;
const LEAST_PUSH = 0.005;

/** `sides` are two of `{name, article, about}`, where `about` is shown under the name. */
export function evidenceCard(sides, evidence) {
  const [a, b] = sides.map((side, place) => markedArticle(side, detailsOf(evidence, "ab"[place])));
  const key = element(
    "p.key",
    element("mark.shared", "name, number or date in both"),
    element("mark.differs", "only in one"),
    element("mark.word", "word in both"),
  );
  return element(
    "section.card.why",
    { "aria-label": "The details" },
    element("header", element("h3", "The details"), key),
    element("div.sides", a.node, b.node),
    element("div.sides.breakdown", weightiest(a, b), pushes(evidence.contributions)),
  );
}

export function markedArticle({ name, article, about }, details = new Map()) {
  const [title, text] = [article.title ?? "", article.text ?? ""];
  const [titleSpans, textSpans] = [spansIn(title, details), spansIn(text, details)];
  const reading = element(
    "div.reading",
    { tabindex: 0, role: "region", "aria-label": `${name}, highlighted` },
    title && element("p.title", { dir: "auto" }, highlighted(title, titleSpans)),
    text && element("p", { dir: "auto" }, highlighted(text, textSpans)),
  );
  const node = element("div", element("p.eyebrow", name), about, reading);
  return { name, node, spans: [...titleSpans, ...textSpans] };
}

function weightiest(a, b) {
  return element(
    "div",
    element("p.eyebrow", "Weightiest names, numbers and dates"),
    factList([
      ["In both", chips(a.spans.filter((span) => span.isShared))],
      ...[a, b].map(({ name, spans }) => [
        `Only in ${name[0].toLowerCase()}${name.slice(1)}`,
        chips(spans.filter((span) => !span.isShared)),
      ]),
    ]),
  );
}

/** Each detail once: Imber is left out beside Rosa Imber. */
function chips(spans) {
  const padded = (span) => ` ${span.text.toLowerCase()} `;
  const kept = [];
  for (const span of spans.toSorted((one, other) => other.text.length - one.text.length)) {
    if (span.kind !== "word" && !kept.some((longer) => padded(longer).includes(padded(span))))
      kept.push(span);
  }
  kept.sort((one, other) => other.weight - one.weight);
  return kept.length ? kept.slice(0, MOST_DETAILS).map(markOf) : element("span.quiet", "none");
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
    element(
      "ul.pushes",
      axis,
      ranked.map((family) => push(family, Math.abs(ranked[0].share))),
    ),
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
