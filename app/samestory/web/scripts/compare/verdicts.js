import { element } from "../dom.js";
import { percent, sentence } from "../words.js";

const RELATIONS = { copy: "A copy", same_event: "Same event", different: "Different events" };
const MOST_TOPICS = 3;
const LEAST_TOPIC_SHARE = 0.05;

export const eventVerdict = (reply) => RELATIONS[reply.relation];
export const topicVerdict = (reply) => (reply.similar ? "Same topic" : "Different topics");

export function eventCard(reply) {
  return card("Event", eventVerdict(reply), reply, cosines(reply.scores));
}

export function topicCard(reply) {
  const facts = reply.topics
    ? [
        ["Article A", topics(reply.topics.a)],
        ["Article B", topics(reply.topics.b)],
      ]
    : cosines(reply.scores);
  return card("Topic", topicVerdict(reply), reply, facts);
}

export function untrainedCard(subject) {
  return element(
    "section.card.verdict",
    { "aria-label": subject },
    element("p.eyebrow", subject),
    element("p.quiet", `This model was trained without ${subject.toLowerCase()} labels.`),
  );
}

export function warningList(warnings) {
  const lines = new Set(
    warnings.map(({ article, message }) => `article ${article.toUpperCase()}: ${message}`),
  );
  return (
    lines.size &&
    element(
      "div.notice",
      [...lines].map((line) => element("p", sentence(line))),
    )
  );
}

export function factList(facts) {
  return element(
    "dl.facts",
    facts.map(([name, value]) => [element("dt", name), element("dd", value)]),
  );
}

function card(subject, verdict, { similar, probability, threshold }, facts) {
  const meaning = `Probability of the same ${subject.toLowerCase()}`;
  return element(
    `section.card.verdict.${similar ? "yes" : "no"}`,
    { "aria-label": subject },
    element(
      "header",
      element("div", element("p.eyebrow", subject), element("h3", verdict)),
      element(
        "p",
        { title: meaning },
        element("span.quiet", `same ${subject.toLowerCase()} `),
        element("span.probability", percent(probability)),
      ),
    ),
    meter(probability, threshold),
    factList(facts),
  );
}

export function meter(probability, threshold) {
  return element(
    "div.meter",
    element("div.fill", { share: probability }),
    element("div.tick", { share: threshold }),
    element("div.caption", { share: threshold }, `threshold ${percent(threshold)}`),
  );
}

function cosines({ tfidf, embedding }) {
  return [
    ["Wording", `${tfidf.toFixed(2)} of 1, by the words in common`],
    [
      "Meaning",
      embedding === null
        ? "not needed: the wording settled it"
        : `${embedding.toFixed(2)} of 1, by what they are about`,
    ],
  ];
}

function topics(shares) {
  return Object.entries(shares)
    .sort((one, other) => other[1] - one[1])
    .filter(([, share], rank) => !rank || (rank < MOST_TOPICS && share >= LEAST_TOPIC_SHARE))
    .map(([name, share], rank) => [
      rank ? ", " : "",
      element(rank ? "span" : "strong", name),
      `\u00a0${percent(share)}`,
    ]);
}
