// What the two tabs with a board share.

import { button, element } from "../../dom.js";
import { Board } from "../../stories/board.js";
import { wanted } from "../../stories/filters.js";
import { isoDay, timeOf, when } from "../../words.js";
import { pickDestination, pickSurvivor } from "../dialogs/picker.js";
import { confirmRemoval } from "../dialogs/removal.js";
import { saveAsWatch } from "../dialogs/watching.js";
import { exportButton } from "../export.js";

/** `rows(asked)` gives what the list shows, for the download. */
export function boardTab(collection, tab, listing, rows) {
  const link = (query) => collection.link(query, tab);
  const board = new Board(collection, {
    ...listing,
    link,
    tools: toolsOf(collection),
    whyEmpty: (query, signal) => whyEmpty(collection, link, query, signal),
  });
  board.filters.more.append(
    element(
      "div.actions",
      button("Save as a watch…", () => saveAsWatch(collection, board.query), ".small"),
      exportButton(collection.name, () => rows(listing.asked(board.query))),
    ),
  );
  return { node: board.node, board, show: (query) => board.show(query), hide: () => board.hide() };
}

function toolsOf(collection) {
  const { editor } = collection;
  return {
    async move(articles, { card }) {
      const choice = await pickDestination(collection, articles, card);
      if (choice) await editor.move(articles, card, choice.to, choice.note);
    },
    async merge({ card }) {
      const choice = await pickSurvivor(collection, card);
      if (choice) await editor.merge(card, choice.to.story, choice.note);
    },
    split: (articles, { card }) => editor.split(articles, card),
    remove: (articles) => confirmRemoval(collection, articles),
  };
}

async function whyEmpty(collection, link, query, signal) {
  const [latest] = (await collection.page("stories", { sort: "latest", limit: 1 }, signal)).items;
  if (!latest) {
    const add = element("a", { href: collection.link({}, "add") }, "Add a file");
    return element(
      "p",
      "There are no articles yet. ",
      add,
      ", or post some. They appear here as they arrive.",
    );
  }
  if (query.range === "unseen") return element("p", "Nothing new has arrived since you last looked.");
  const [time, { since }] = [timeOf(latest.last_published), wanted(query)];
  if (!since || time >= Date.parse(since))
    return element("p", "Nothing has all of that. ", element("a", { href: link({}) }, "Clear the filters"));
  const day = link({ ...query, range: "days", from: isoDay(time), to: isoDay(time) });
  return element(
    "p",
    `Nothing is that recent. The newest article is of ${when(time)}. `,
    element("a", { href: day }, "Show that day"),
  );
}
