// A listing tells a board what to list: stories here, and developments in collections/tabs/news.js.

import { element } from "../dom.js";
import { counted, period, timeOf } from "../words.js";
import { wanted } from "./filters.js";

export const SORTS = {
  "": "Most articles",
  sources: "Most sources",
  originals: "Most originals",
  latest: "Latest",
};

export function storyFacts(card) {
  const { size, sources, originals } = card.in_range ?? card;
  const copies = size - originals;
  return [
    size < card.size && `${size.toLocaleString("en")} of ${card.size.toLocaleString("en")} in range`,
    card.developments > 1 && counted(card.developments, "development"),
    sources && counted(sources, "source"),
    card.first_published && period(timeOf(card.first_published), timeOf(card.last_published)),
    copies && counted(copies, "copy", "copies"),
  ].filter(Boolean);
}

export const STORIES = {
  level: "stories",
  label: "Stories",
  nouns: ["story", "stories"],
  sorts: SORTS,
  /** An address's filters as the API takes them. */
  asked: (query) => ({ ...wanted(query), sort: wanted(query).sort || "size" }),
  /** Where a card leads. It also selects the card's articles. */
  place: (card) => ({ story: card.id }),
  /** What a row says under its title. `isLate` is for a card that came while the list was shown. */
  about: (card, isLate) =>
    element("span.about", isLate && element("span.badge.new", "new"), storyFacts(card).join(" · ")),
  whyEmpty: async () => element("p", "No story has all of that."),
};
