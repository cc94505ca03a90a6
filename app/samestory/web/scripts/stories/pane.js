import { element, fill, focusOn } from "../dom.js";
import { Live } from "../live.js";
import { StoryView } from "./story.js";

/** Holds the open story, keeps it true, and keeps the reader's place in it. */
export class StoryPane {
  #body = element("div.story");
  #back = element("a.back", "← Back to the list");
  #view = null;
  #sought = null; // the development that the address names
  id = null; // of the story that is open, or being opened

  /** `onRead(story)` hears of each reading, with null if the story has ended meanwhile. */
  constructor(source, listing, onRead) {
    Object.assign(this, { source, listing, onRead });
    this.live = new Live(source.feed, this.#body);
    const attributes = { "aria-label": "Story", hidden: "" };
    this.node = element("section.card.pane", attributes, this.#back, this.live.error, this.#body);
  }

  get story() {
    return this.#view?.story;
  }

  get hasSelection() {
    return this.#view?.timeline.selected.size > 0;
  }

  open({ story, development }, query) {
    [this.id, this.#sought, this.#view] = [story, development, null];
    this.node.hidden = false;
    this.#back.href = this.listing.link({ ...query, story: "", development: "", article: "" });
    return this.live.start(async (signal, change) => {
      try {
        await this.#read(query, change ? this.#view : this.#newView(query), signal);
      } catch (error) {
        if (signal.aborted) return;
        if (this.#view && error.code === "unknown_story") return this.onRead(null);
        if (!this.#view) fill(this.#body);
        throw error;
      }
    });
  }

  close() {
    this.live.stop();
    this.node.hidden = true;
    fill(this.#body);
    this.id = this.#view = null;
  }

  /** Brings a development of the open story into sight. */
  async seek(development) {
    if (development === this.#sought) return;
    this.#sought = development;
    await this.live.refresh();
    this.#scrollToSought();
  }

  focus() {
    const sought = this.#view?.timeline.mark(this.#sought)?.querySelector(".headline");
    focusOn(sought ?? this.#view?.title ?? this.node, { preventScroll: true });
  }

  #newView(query) {
    return new StoryView(this.listing.tools, {
      source: this.source,
      search: this.source.search(query.q),
      linkTo: (changes) =>
        this.listing.link({ ...query, development: this.#sought, article: "", ...changes }),
      isLatestFirst: Boolean(this.listing.isTicker),
      onMore: () => this.live.refresh(),
    });
  }

  async #read(query, view, signal) {
    const read = await this.source.story(this.id, signal);
    const isSame = read.card === view.story?.card;
    const story = isSame ? view.story : { ...read, found: await this.#find(query, read.card.id, signal) };
    await view.timeline.prepare(story, this.#sought, signal);
    if (signal.aborted) return;
    const isNew = view !== this.#view;
    [this.id, this.#view] = [story.card.id, view];
    if (isNew) fill(this.#body, view.nodes);
    this.#keepingPlace(() => view.show(story));
    view.timeline.mark(this.#sought);
    if (isNew) this.#scrollToSought();
    this.onRead(story);
  }

  async #find(query, story, signal) {
    const asked = { ...this.listing.asked(query), story, limit: 1000 };
    const found = asked.q || asked.source || asked.language ? await this.source.matching(asked, signal) : [];
    return new Set(found.map(({ id }) => id));
  }

  #scrollToSought() {
    const [row, { top }] = [this.#view?.timeline.mark(this.#sought), this.node.getBoundingClientRect()];
    this.node.scrollTop = 0;
    const depth = row ? row.getBoundingClientRect().top - top : 0;
    if (depth > (innerHeight - top) / 2)
      this.node.scrollTop = depth - this.node.querySelector(".tools").offsetHeight;
  }

  // By the first headline in sight. Its row may be drawn anew, so it is found again by its key.
  #keepingPlace(change) {
    const topOf = (node) => node.getBoundingClientRect().top;
    const edge = Math.max(0, topOf(this.node));
    const headlines = this.node.scrollTop > 0 ? [...this.#body.querySelectorAll(".headline")] : [];
    const anchor = headlines.find((node) => node.checkVisibility() && topOf(node) >= edge);
    const top = anchor && topOf(anchor);
    change();
    const same = anchor && this.#body.querySelector(`[data-key="${CSS.escape(anchor.dataset.key)}"]`);
    if (same?.checkVisibility()) this.node.scrollTop += topOf(same) - top;
  }
}
