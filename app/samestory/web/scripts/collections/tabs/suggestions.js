import { action, button, element, pagedList } from "../../dom.js";
import { Live } from "../../live.js";
import { Rows } from "../../rows.js";
import { plainRow } from "../../stories/member.js";
import { toast, toastFailure } from "../../toast.js";
import { counted, percent } from "../../words.js";

const PAGE = 10;
const MOST_SHOWN = 1000;
const HEADLINES = 4;
const INTRO =
  "Stories that look like one, and articles that look out of place, likeliest first. A dismissal is for good.";

/** The queue of merges and splits that the server proposes. */
export function suggestionsTab(collection) {
  const live = new Live(collection.feed);
  const rows = new Rows(element("ul.stack", { "aria-label": "Suggestions" }), render);
  const more = button("Look for more", () => ((wanted += PAGE), live.refresh()), ".more");
  const node = element("div.stack", element("p.quiet", INTRO), live.error, rows.list, live.status, more);
  let wanted = PAGE;
  let places = new Map(); // of the cards that are shown, which keep their order

  async function read(signal) {
    const limit = Math.min(wanted, MOST_SHOWN);
    const { items, next_cursor, unreviewed } = await collection.get(["suggestions"], { limit }, signal);
    const ids = [...new Set(items.flatMap(({ story, into }) => [story, into ?? story]))];
    const readStory = async (id) => [id, await collection.story(id, signal).catch(unlessGone)];
    const stories = new Map(await Promise.all(ids.map(readStory)));
    if (signal.aborted) return;
    const place = ({ id }) => places.get(id) ?? places.size;
    const shown = items
      .map((each) => ({
        ...each,
        story: stories.get(each.story),
        into: stories.get(each.into ?? each.story),
      }))
      .filter(({ story, into }) => story && into)
      .sort((one, other) => place(one) - place(other));
    places = new Map(shown.map(({ id }, index) => [id, index]));
    rows.show(shown);
    more.hidden = !next_cursor;
    if (!unreviewed) return shown.length ? "" : "There is nothing to suggest.";
    if (shown.length < limit && node.checkVisibility()) live.refresh();
    else more.hidden = false;
    return `${counted(unreviewed, "story is", "stories are")} still to be reviewed.`;
  }

  function render(suggestion) {
    const { question, label, sides, accept } = (suggestion.kind === "merge" ? merging : splitting)(
      suggestion,
    );
    return element(
      "li.card.stack.suggestion",
      element(
        "div.spread",
        element("h3", question, element("span.quiet", ` ${percent(suggestion.probability)} likely`)),
        element(
          "div.actions",
          action(label, accept, ".primary"),
          action("Dismiss", () => dismiss(suggestion.id).catch(toastFailure)),
        ),
      ),
      element("div.sides", sides),
    );
  }

  async function dismiss(id) {
    await collection.remove(["suggestions", id]);
    await collection.feed.afterOwnWrite();
    toast("Dismissed.");
  }

  const merging = ({ story, into }) => ({
    question: "Are these one story?",
    label: "Merge",
    sides: [story, into].map(({ card, members }) => side(counted(members.length, "article"), card, members)),
    accept: () => collection.editor.merge(story.card, into.card),
  });

  function splitting({ story: { card, members }, articles }) {
    const ids = new Set(articles);
    const { true: strays = [], false: rest = [] } = Object.groupBy(members, ({ id }) => ids.has(id));
    return {
      question: "Is this a story of its own?",
      label: "Split off",
      sides: [
        side(`${counted(strays.length, "article")} to split off`, null, strays),
        side(`${rest.length} would stay in`, card, rest),
      ],
      accept: () => collection.editor.split(strays, card),
    };
  }

  const side = (name, card, members) =>
    element(
      "div",
      element("p.eyebrow", name),
      card && element("a.title", { href: collection.link({ story: card.id }), dir: "auto" }, card.title),
      pagedList("ul", members, plainRow, HEADLINES),
    );

  function show() {
    [wanted, places, more.hidden] = [PAGE, new Map(), true];
    live.start(read, "Reviewing the stories that have changed…");
  }

  return { node, show, hide: () => live.stop() };
}

function unlessGone(error) {
  if (error.code !== "unknown_story") throw error;
}
