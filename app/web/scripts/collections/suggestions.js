import { button, element, fill, focusOn } from "../dom.js";
import { origin } from "../stories/members.js";
import { Task } from "../task.js";
import { toast } from "../toast.js";
import { counted, headline, percent, sentence } from "../words.js";

const PAGE = 10;
const HEADLINES = 4;

/** The queue of merges and splits that the server proposes. */
export function suggestionsTab(collection) {
  const list = element("ul.stack", { "aria-label": "Suggestions" });
  const task = new Task();
  const more = button("Look for more", () => look(), ".more");
  const cards = new Map();
  const intro =
    "Stories that look like one, and articles that look out of place, likeliest first. A dismissal is for good.";
  const node = element("div.stack", element("p.quiet", intro), list, task.error, task.status, more);

  function look() {
    more.hidden = true;
    task.run("Reviewing the stories that have changed…", async (signal) => {
      const before = cards.size;
      for (;;) {
        const { next_cursor, unreviewed } = await fetchSome(signal);
        const left = unreviewed
          ? `${counted(unreviewed, "story is", "stories are")} still to be reviewed.`
          : "";
        if (unreviewed && cards.size <= before) {
          task.status.textContent = `Still looking. ${left}`;
          continue;
        }
        more.hidden = !next_cursor && !unreviewed;
        return cards.size ? left : "There is nothing to suggest.";
      }
    });
  }

  // Always from the start, since those that were settled are gone from it.
  async function fetchSome(signal) {
    const page = await collection.get(["suggestions"], { limit: Math.min(cards.size + PAGE, 1000) }, signal);
    for (const suggestion of page.items.filter(({ id }) => !cards.has(id))) {
      const card = await cardOf(suggestion, signal).catch(unlessGone);
      if (!card) continue;
      cards.set(suggestion.id, card);
      list.append(card);
    }
    return page;
  }

  async function cardOf(suggestion, signal) {
    const { kind, id, probability } = suggestion;
    const { question, label, sides, accept } = await (kind === "merge" ? merging : splitting)(
      suggestion,
      signal,
    );
    const dismiss = () =>
      collection.send("DELETE", ["suggestions", id]).then(
        () => (toast("Dismissed."), true),
        (error) =>
          error.code === "unknown_suggestion" || (toast(sentence(`that failed: ${error.message}`)), false),
      );
    const decide = (act) => async () => {
      if (card.ariaBusy === "true") return;
      card.ariaBusy = true;
      if (await act()) settle(id);
      card.ariaBusy = false;
    };
    const heading = element("h3", question, element("span.quiet", ` ${percent(probability)} likely`));
    const actions = element(
      "div.actions",
      button(label, decide(accept), ".primary"),
      button("Dismiss", decide(dismiss)),
    );
    const card = element(
      "li.card.stack.suggestion",
      element("div.spread", heading, actions),
      element("div.sides", sides),
    );
    return card;
  }

  async function merging({ story, into }, signal) {
    const both = await Promise.all([story, into].map((id) => collection.story(id, signal)));
    return {
      question: "Are these one story?",
      label: "Merge",
      sides: both.map(({ card, members }) => side(counted(members.length, "article"), card, members)),
      accept: () => collection.editor.mergeInto(both[0].card, both[1].card),
    };
  }

  async function splitting({ story, articles }, signal) {
    const { card, members } = await collection.story(story, signal);
    const ids = new Set(articles);
    const { true: strays = [], false: rest = [] } = Object.groupBy(members, ({ id }) => ids.has(id));
    return {
      question: "Is this a story of its own?",
      label: "Split off",
      sides: [
        side(`${counted(strays.length, "article")} to split off`, null, strays),
        side(`${rest.length} would stay in`, card, rest),
      ],
      accept: () => collection.editor.split(strays),
    };
  }

  function side(name, card, members) {
    const row = (member) =>
      element("li", element("p", { dir: "auto" }, headline(member)), element("p.about", origin(member)));
    const title =
      card && element("a.title", { href: collection.link({ story: card.id }), dir: "auto" }, card.title);
    const rest = members.slice(HEADLINES);
    const folded = rest.length > 0 && element("details", element("summary.quiet", `${rest.length} more`));
    if (folded)
      folded.addEventListener("toggle", () => folded.append(element("ul", rest.map(row))), { once: true });
    return element(
      "div",
      element("p.eyebrow", name),
      title,
      element("ul", members.slice(0, HEADLINES).map(row)),
      folded,
    );
  }

  function settle(id) {
    const card = cards.get(id);
    const next = card?.nextElementSibling ?? card?.previousElementSibling;
    cards.delete(id);
    card?.remove();
    focusOn(next?.querySelector("h3") ?? task.status);
    if (!cards.size) look();
  }

  function show() {
    cards.clear();
    fill(list);
    look();
  }

  return { node, show, hide: () => task.stop(), onCorrected: ({ isUndo } = {}) => isUndo && show() };
}

function unlessGone(error) {
  if (error.code !== "unknown_story") throw error;
}
