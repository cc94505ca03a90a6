// Why an article is in its story: the link that grouping recorded, and the details of that very pair.

import { post } from "../api.js";
import { evidenceCard, markedArticle } from "../compare/evidence.js";
import { meter } from "../compare/verdicts.js";
import { button, element, fill, openDialog } from "../dom.js";
import { Task } from "../task.js";
import { percent } from "../words.js";
import { origin } from "./member.js";

const NOTABLE_DIFFERENCE = 0.1;
const LINKED = "Same event";

export function openWhy(member, story, scoring, tools) {
  const reason = reasonFor(member, story.members);
  const [verdict, details] = [element("div.verdict"), element("div")];
  const task = new Task();
  const withCopies = [member, ...story.members.filter(({ copy_of }) => copy_of === member.id)];
  const correct = (label, act) =>
    button(label, () => (dialog.close("corrected"), act(withCopies, story)), ".small");
  const actions = tools && [
    correct("Move…", tools.move),
    story.members.length > withCopies.length && correct("Split off", tools.split),
    correct("Remove…", tools.remove),
  ];
  const dialog = openDialog(
    ".wide",
    "Why this article is here",
    element("div.reason", verdict, actions && element("div.actions", actions)),
    task.error,
    details,
  );
  dialog.addEventListener("close", () => task.stop());
  const sides = [side("This article", member), reason.other && side(reason.role, reason.other)].filter(
    Boolean,
  );
  fill(verdict, element("h3", reason.heading), element("p", reason.text));
  fill(
    details,
    element(
      "div.card.sides",
      sides.map((each) => markedArticle(each).node),
    ),
  );
  if (reason.other) task.run("", (signal) => explain(signal));
  return dialog;

  async function explain(signal) {
    const pair = { a: record(member), b: record(reason.other), ...scoring, explain: true };
    const reply = await post("similarity/granular", pair, { signal, isPatient: true });
    const probability = reason.probability ?? reply.probability;
    const alone = Math.abs(probability - reply.probability) > NOTABLE_DIFFERENCE;
    verdict.classList.toggle("no", probability < reply.threshold);
    if (reason.heading === LINKED && probability < reply.threshold) {
      const text = "It is in this story, although its recorded match is under the present threshold.";
      fill(verdict, element("h3", "A weak link"), element("p", text));
    }
    verdict.append(
      element(
        "p",
        element("strong", percent(probability)),
        ` likely that these two report one event, by the model ${reply.model.name}`,
      ),
      meter(probability, reply.threshold),
    );
    const note = `That is as it was when they were grouped. Compared by themselves now, they get ${percent(reply.probability)}.`;
    if (alone) verdict.append(element("p.quiet", note));
    fill(details, evidenceCard(sides, reply.evidence));
  }
}

const record = ({ title, text, published, url, source, language }) => ({
  title,
  text,
  published,
  url,
  source,
  language,
});

const side = (name, article) => ({ name, article, about: element("p.about", origin(article)) });

function reasonFor(member, members) {
  const find = (id) => members.find((each) => each.id === id);
  const [cover, match] = [find(member.copy_of), find(member.match)];
  const first = members.find((each) => each !== member);
  if (cover) {
    const text = "The other article says all that this one says, so this one is safe to hide.";
    const probability = cover === match ? member.probability : null;
    return { heading: "A copy", text, role: "Its original", other: cover, probability };
  }
  if (!first) return { heading: "A story of its own", text: "No other article is in this story." };
  const unlinked = { role: "The story's first", other: first };
  if (member.manual)
    return {
      heading: "Placed by an editor",
      text: "It stays here whatever the model makes of it.",
      ...unlinked,
    };
  if (match) {
    const text = "It joined the story through its match.";
    return { heading: LINKED, text, role: "Its match", other: match, probability: member.probability };
  }
  const [follower] = members
    .filter((each) => each.match === member.id)
    .sort((one, other) => other.probability - one.probability);
  if (follower) {
    const text = "Other articles were linked to this one. Here is the closest of them.";
    return {
      heading: "Others joined it",
      text,
      role: "Its match",
      other: follower,
      probability: follower.probability,
    };
  }
  const text =
    "Its story was given when it was added, or was merged, or the article that linked it has left.";
  return { heading: "No link on record", text, ...unlinked };
}
