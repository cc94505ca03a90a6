import { go } from "../address.js";
import { button, element, fill } from "../dom.js";
import { counted, sentence } from "../words.js";
import { Collection } from "./model/collection.js";
import { addingTab } from "./tabs/adding.js";
import { historyTab } from "./tabs/history.js";
import { newsTab } from "./tabs/news.js";
import { settingsTab } from "./tabs/settings.js";
import { storiesTab } from "./tabs/stories.js";
import { suggestionsTab } from "./tabs/suggestions.js";
import { takedownsTab } from "./tabs/takedowns.js";
import { watchesTab } from "./tabs/watches.js";
import { Upload } from "./upload.js";

// A tab is `{node, show(query), hide()}`. It is made when it is first shown.
const TABS = {
  "": ["Stories", storiesTab],
  new: ["What is new", newsTab],
  watches: ["Watches", watchesTab],
  suggestions: ["Suggestions", suggestionsTab],
  corrections: ["Corrections", historyTab],
  takedowns: ["Takedowns", takedownsTab],
  add: ["Add a file", addingTab],
  settings: ["Settings", settingsTab],
};

/** One collection's tabs. Its feed is followed while they are in sight. */
export class Desk {
  #counts = element("span.quiet");
  #fault = element("div.notice.error.spread", { role: "alert", hidden: "" });
  #body = element("div");
  #links = new Map();
  #tabs = new Map();
  #tab = null;
  #place = null; // the address, while this is shown

  constructor(name) {
    const collection = (this.collection = new Collection(name));
    this.upload = new Upload(collection, () => this.#onAdded());
    for (const [tab, [label]] of Object.entries(TABS))
      this.#links.set(tab, element("a", { href: collection.link({}, tab) }, label));
    this.node = element(
      "div.stack.desk",
      element(
        "header.spread",
        element("h2", name, " ", this.#counts),
        element("nav.tabs", { "aria-label": name }, [...this.#links.values()]),
      ),
      this.#fault,
      this.upload.node,
      this.#body,
    );
    collection.feed.addEventListener("round", () => this.#onRound());
    document.addEventListener("visibilitychange", () => this.#place && this.#follow());
  }

  show(place) {
    const isEntering = !this.#place;
    this.#place = place;
    document.title = `${this.collection.name} · samestory`;
    if (this.collection.info) this.#showTab();
    if (isEntering) this.#follow();
  }

  hide() {
    this.collection.feed.stop();
    this.#tab?.hide?.();
    this.#place = this.#tab = null;
  }

  takeFiles(files) {
    go(this.collection.link({}, "add"));
    this.#tabNamed("add").takeFiles(files);
    return true;
  }

  // A browser has few connections for each server, and a waiting request holds one.
  #follow() {
    const { feed } = this.collection;
    if (!document.hidden) return feed.follow();
    feed.stop();
    if (!feed.info) feed.catchUp();
  }

  #onRound() {
    const { fault, info } = this.collection.feed;
    const isGone = fault?.code === "unknown_collection";
    const said = fault ? sentence(fault.message) : "";
    if (said !== (this.#fault.firstChild?.textContent ?? ""))
      fill(this.#fault, fault && [element("p", said), button("Try again", () => this.#follow(), ".small")]);
    this.#fault.hidden = !fault;
    this.#body.hidden = isGone;
    if (isGone) this.upload.cancel(); // or its next batch would make the collection again
    fill(
      this.#counts,
      info &&
        !isGone &&
        `${counted(info.stories, "story", "stories")} in ${counted(info.articles, "article")}`,
    );
    if (this.#place && !this.#tab && !fault) this.#showTab();
  }

  #tabNamed(name) {
    if (!this.#tabs.has(name)) {
      this.#tabs.set(name, TABS[name][1](this.collection, this.upload));
      this.#body.append(this.#tabs.get(name).node);
    }
    return this.#tabs.get(name);
  }

  #showTab() {
    const { path, query } = this.#place;
    const name = Object.hasOwn(TABS, path[2]) ? path[2] : "";
    const [left, tab] = [this.#tab, this.#tabNamed(name)];
    if (left !== tab) left?.hide?.();
    this.#tab = tab;
    for (const [each, link] of this.#links) link.ariaCurrent = each === name ? "page" : null;
    for (const each of this.#tabs.values()) each.node.hidden = each !== tab;
    this.#links.get(name).href = this.collection.link({ ...query, article: "" }, name);
    tab.show?.(query);
  }

  // Whoever has only watched their file arrive wants to see what came of it.
  async #onAdded() {
    await this.collection.feed.catchUp();
    const board = this.#tab?.board;
    if (board && !board.query.story && !scrollY) board.list.load(board.query);
  }
}
