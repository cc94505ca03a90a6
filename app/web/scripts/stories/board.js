import { address, go, linkWith } from "../address.js";
import { element } from "../dom.js";
import { toast } from "../toast.js";
import { FILTERS, Filters } from "./filters.js";
import { StoryList } from "./list.js";
import { StoryPane } from "./pane.js";
import { openWhy } from "./why.js";

const sideBySide = matchMedia("(min-width: 901px)");

/**
 * Filters, the stories that they find and the open one, for a file or a collection.
 *
 * The source has `stories(asked)`, `story(id)`, `matching(id, asked)`, `whyNoStories(query)`,
 * `link(query)` and `scoring()`, and an `editor` if its stories can be corrected.
 */
export class Board {
  #shown = null; // the query of the address
  #why = null;
  #opening = null;
  #isPaneSpare = false; // nobody chose its story, so the next top story may take its place

  /** `onSorted` hears when the list has been put in order. */
  constructor(source, onSorted) {
    this.source = source;
    this.filters = new Filters(Boolean(source.editor));
    this.pane = new StoryPane(source);
    this.list = new StoryList(source, (cards, isFirstPage) => {
      this.filters.offerLanguages(cards.flatMap((card) => card.languages));
      if (!isFirstPage) return;
      onSorted?.();
      if (!this.#shown?.story && (this.#isPaneSpare || !this.pane.story)) this.#preview(cards[0]);
      this.#isPaneSpare = false;
    });
    this.columns = element("div.columns", this.list.node, this.pane.node);
    this.node = element("div.board.stack", this.filters.node, this.columns);
    this.pane.node.addEventListener("keydown", ({ key }) => key === "Escape" && this.#leavePane());
  }

  async show(query) {
    const before = this.#shown;
    const isRefiltered = !before || FILTERS.some((name) => before[name] !== query[name]);
    this.#shown = query;
    this.filters.show(query);
    this.node.classList.toggle("open", Boolean(query.story));
    if (isRefiltered) this.list.load(query);
    if (!query.article) this.hide();
    if (!query.story) {
      if (isRefiltered) this.#isPaneSpare = true;
      else if (before.story && !before.article)
        this.list.linkOf(before.story)?.focus({ preventScroll: true });
      return;
    }
    const isOpen =
      !isRefiltered && (query.story === this.pane.story?.card.id || query.story === before.story);
    if (!isOpen || !this.pane.story || this.#isPaneSpare) await this.#open(query.story);
    if (this.#shown !== query) return;
    if (query.article) this.#explain(query.article, Boolean(before) && !before.article && !isRefiltered);
    else if (before && before.story !== query.story) this.pane.focus();
  }

  hide() {
    const dialog = this.#why;
    this.#why = null;
    dialog?.close();
  }

  /** The next `show` reads everything anew. */
  forget() {
    this.#shown = null;
  }

  /** The stories in their present order. */
  reload() {
    this.#isPaneSpare = !this.pane.members?.selected.size;
    return this.list.load(this.#shown);
  }

  /** After a change to these stories and articles. Whether the list's order is now out of date. */
  async refresh({ stories, articles, ended = [] }, { isCorrection = false, signal } = {}) {
    await this.#opening;
    if (!this.#shown) return false;
    const open = this.pane.story;
    const isTouched =
      open && (isCorrection || stories.has(open.card.id) || open.members.some(({ id }) => articles.has(id)));
    const [isOutdated] = await Promise.all([
      isCorrection ? this.list.load(this.#shown, true) : this.list.refresh(ended, signal),
      isTouched && this.pane.refresh(isCorrection, signal).catch((error) => this.#lose(error)),
    ]);
    if (this.pane.story) this.#follow(this.pane.story.card.id);
    return Boolean(isOutdated);
  }

  // A story that is merged goes on under the survivor's id.
  #follow(story) {
    this.list.markCurrent(story);
    if (!this.#shown?.story || this.#shown.story === story || !this.node.checkVisibility()) return;
    this.#shown = { ...this.#shown, story };
    history.replaceState(null, "", this.source.link(this.#shown));
  }

  #lose(error) {
    if (error.code !== "unknown_story") throw error;
    this.pane.close();
    if (this.node.checkVisibility()) go(linkWith({ story: "", article: "" }), { replace: true });
  }

  async #open(id) {
    this.list.markCurrent(id);
    await (this.#opening = this.pane.open(id, this.#shown));
    if (!this.pane.story) return;
    this.list.markCurrent(this.pane.story.card.id);
    this.filters.offerSources(this.pane.story.members.map((member) => member.source));
  }

  // Where there is room for it, the top story fills the pane until one is chosen.
  #preview(card) {
    if (card && sideBySide.matches) this.#open(card.id);
    else this.pane.close();
  }

  #leavePane() {
    if (sideBySide.matches) this.list.linkOf(this.pane.story?.card.id)?.focus();
    else go(linkWith({ story: "", article: "" }));
  }

  #explain(id, isPushed) {
    this.hide();
    const member = this.pane.story?.members.find((each) => each.id === id);
    if (!member) return this.pane.story && toast("That article is no longer in this story.");
    const dialog = (this.#why = openWhy(member, this.pane.story, this.source));
    dialog.addEventListener("close", () => {
      if (this.#why !== dialog || !address().query.article) return;
      // Going back leaves no spare step in the history, but it is slow, and a correction may follow at once.
      if (isPushed && !dialog.returnValue) history.back();
      else go(linkWith({ article: "" }), { replace: true });
    });
  }
}
