import { go } from "../address.js";
import { button, element, fill } from "../dom.js";
import { Board } from "../stories/board.js";
import { Task } from "../task.js";
import { counted } from "../words.js";
import { addingTab } from "./adding.js";
import { Collection } from "./collection.js";
import { editorOf } from "./editor.js";
import { exportButton } from "./export.js";
import { historyTab } from "./history.js";
import { follow } from "./live.js";
import { settingsTab } from "./settings.js";
import { suggestionsTab } from "./suggestions.js";
import { Upload } from "./upload.js";

const TABS = {
  "": "Stories",
  suggestions: "Suggestions",
  corrections: "Corrections",
  add: "Add a file",
  settings: "Settings",
};

/** One collection: its tabs, kept up to date while they are in sight. */
export class Desk {
  #counts = element("span.quiet");
  #reorder = button("", () => this.#sortAgain(), ".primary.small.reorder");
  #body = element("div");
  #live = new Task();
  #cursor = null;
  #place = null; // the address, while this is shown
  #tab = null;
  #sortedAt = 0; // the number of articles when the list was last put in order

  constructor(name, onDeleted) {
    const collection = (this.collection = new Collection(name));
    collection.editor = editorOf(collection, (how) => this.#onCorrected(how));
    this.upload = new Upload(collection, () => this.#onAdded());
    this.board = new Board(collection, () => this.#noteSorted());
    this.tabs = {
      "": { node: this.board.node, hide: () => this.board.hide() },
      suggestions: suggestionsTab(collection),
      corrections: historyTab(collection),
      add: addingTab(collection, this.upload),
      settings: settingsTab(collection, () => (this.upload.cancel(), onDeleted())),
    };
    this.links = new Map(
      Object.entries(TABS).map(([tab, label]) => [
        tab,
        element("a", { href: collection.link({}, tab) }, label),
      ]),
    );
    this.#reorder.hidden = true;
    this.board.list.node.prepend(element("div.over-list", this.#reorder));
    this.board.filters.more.append(exportButton(collection, () => this.#place.query));
    this.node = element(
      "div.stack.desk",
      element(
        "header.spread",
        element("h2", name, " ", this.#counts),
        element("nav.tabs", { "aria-label": name }, [...this.links.values()]),
      ),
      this.#live.error,
      this.upload.node,
      this.#body,
    );
    // A browser has few connections for each server, and a waiting request holds one.
    document.addEventListener(
      "visibilitychange",
      () => this.#place && (document.hidden ? this.#live.stop() : this.#connect()),
    );
  }

  show(place) {
    const isEntering = !this.#place;
    this.#place = place;
    document.title = `${this.collection.name} · samestory`;
    if (this.#cursor) this.#showTab();
    if (isEntering) this.#connect();
  }

  hide() {
    this.#live.stop();
    this.#tab?.hide?.();
    this.#place = this.#tab = null;
  }

  takeFiles(files) {
    go(this.collection.link({}, "add"));
    this.tabs.add.takeFiles(files);
    return true;
  }

  #showTab() {
    const { path, query } = this.#place;
    const name = Object.hasOwn(TABS, path[2]) ? path[2] : "";
    for (const [tab, link] of this.links) link.ariaCurrent = tab === name ? "page" : null;
    if (this.#tab !== this.tabs[name]) {
      this.#tab?.hide?.();
      this.#tab = this.tabs[name];
      if (!this.#tab.node.parentNode) this.#body.append(this.#tab.node);
      for (const tab of Object.values(this.tabs)) tab.node.hidden = tab !== this.#tab;
      this.#tab.show?.();
    }
    if (name) return;
    this.links.get("").href = this.collection.link({ ...query, article: "" });
    this.board.show(query);
  }

  #connect() {
    this.#live.run("", async (signal) => {
      const handlers = {
        onChange: (touched) => this.#onChange(touched, signal),
        onCursor: (cursor) => (this.#cursor = cursor),
      };
      for (;;) {
        if (!this.#cursor) await this.#start(signal);
        if (document.hidden) return;
        try {
          return await follow(this.collection, this.#cursor, handlers, signal);
        } catch (error) {
          if (error.code !== "cursor_expired" && error.code !== "unknown_collection") throw error;
          this.#cursor = null;
        }
      }
    });
  }

  // The cursor comes first, so that no change falls between it and what is then read.
  async #start(signal) {
    const { next_cursor } = await this.collection.get(["changes"], { cursor: "latest" }, signal);
    await this.#count(signal);
    this.#cursor = next_cursor;
    this.board.forget();
    this.#showTab();
  }

  async #count(signal) {
    const { articles, stories } = await this.collection.load(signal);
    fill(this.#counts, `${counted(stories, "story", "stories")} in ${counted(articles, "article")}`);
  }

  async #onChange(touched, signal) {
    await this.#count(signal);
    const isOutdated = await this.board.refresh(touched, { signal });
    const added = this.collection.info.articles - this.#sortedAt;
    // The rest of a list is ranked as it was at its start, so it would never come to a new story.
    if (!isOutdated && !(added > 0 && this.board.list.hasMore)) return;
    this.#reorder.textContent = `${added > 0 ? counted(added, "new article") : "Stories changed"} · Update the list`;
    this.#reorder.hidden = false;
  }

  async #sortAgain() {
    await this.board.reload();
    this.board.list.node.querySelector("a")?.focus({ preventScroll: true });
    if (this.board.columns.getBoundingClientRect().top < 0) this.board.node.scrollIntoView();
  }

  // Whoever has only watched their file arrive wants to see what came of it.
  async #onAdded() {
    if (this.#tab !== this.tabs[""] || this.#place.query.story || scrollY > 0) return;
    await this.#count();
    this.board.reload();
  }

  #noteSorted() {
    this.#sortedAt = this.collection.info.articles;
    this.#reorder.hidden = true;
  }

  #onCorrected(how) {
    return Promise.allSettled([
      this.#count(),
      this.board.refresh({}, { isCorrection: true }),
      this.#tab?.onCorrected?.(how),
    ]);
  }
}
