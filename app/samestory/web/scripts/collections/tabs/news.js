import { element } from "../../dom.js";
import { Live } from "../../live.js";
import { browserMemory } from "../../memory.js";
import { additions } from "../../stories/development.js";
import { RANGES, wanted } from "../../stories/filters.js";
import { counted, timeOf, when } from "../../words.js";
import { listedDevelopments } from "../export.js";
import { boardTab } from "./board.js";

const STORIES_SAMPLED = 30;
const SORTS = { "": "Newest", size: "Most articles", sources: "Most sources" };

/** The developments, with a mark on those that arrived since the reader last had this tab open. */
export function newsTab(collection) {
  const [memory, bookmark] = [`looked-${collection.name}`, new Live(collection.feed)];
  let lookedUntil = null; // on the server's clock, since the browser's may be wrong
  let isOpen = false;
  const listing = {
    level: "developments",
    label: "Developments",
    nouns: ["development", "developments"],
    sorts: SORTS,
    ranges: { "": RANGES[""], unseen: "Since I last looked", ...RANGES },
    isTicker: true, // the newest are first, and come in by themselves while the top of the list is in sight
    asked(query) {
      const unseen = query.range === "unseen" && lookedUntil !== null;
      const times = unseen && { time: "arrived", since: new Date(lookedUntil + 1).toISOString() };
      return { ...wanted(query), sort: query.sort || "newest", ...times };
    },
    place: (card) => ({ story: card.story, development: card.id }),
    about: (card) => aboutDevelopment(card, timeOf(card.arrived) > (lookedUntil ?? Infinity)),
  };
  const tab = boardTab(collection, "new", listing, (asked) => listedDevelopments(collection, asked));

  // A development's card names no language. A failure here is the list's too, which tells of it.
  collection.page("stories", { sort: "size", limit: STORIES_SAMPLED }).then(
    ({ items }) => tab.board.filters.offerLanguages(items.flatMap((card) => card.languages)),
    () => {},
  );

  // What waits behind "Update the list" has not been looked at.
  async function note(signal) {
    const asked = { sort: "newest", time: "arrived", limit: 1 };
    const [latest] = (await collection.page("developments", asked, signal)).items;
    const arrived = latest ? timeOf(latest.arrived) : 0;
    lookedUntil ??= arrived;
    await tab.board.list.live.settled();
    if (!tab.board.list.isBehind) browserMemory.set(memory, arrived);
  }

  function show(query) {
    if (!isOpen) {
      lookedUntil = browserMemory.get(memory);
      tab.board.query = null; // so that the list starts anew
    }
    tab.show(query);
    if (!isOpen) bookmark.start(note);
    isOpen = true;
  }

  function hide() {
    isOpen = false;
    bookmark.stop();
    tab.hide();
  }

  return { ...tab, show, hide };
}

export function aboutDevelopment({ adds, first_published, lead, sources }, isNew) {
  const others = sources > 1 && counted(sources - 1, "other source");
  const facts = [when(timeOf(first_published)), [lead.source, others].filter(Boolean).join(" and ")];
  return [
    additions(adds),
    element("span.about", isNew && element("span.badge.new", "new"), facts.filter(Boolean).join(" · ")),
  ];
}
