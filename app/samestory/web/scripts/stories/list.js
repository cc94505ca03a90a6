import { button, element, fill, focusOn } from "../dom.js";
import { Live } from "../live.js";
import { Task } from "../task.js";
import { counted } from "../words.js";
import { CardRow } from "./card.js";

const PAGE = 30;
const NEAR = { rootMargin: "600px" };

/** A listing's cards. More are fetched as the reader nears the end. A change moves no row unasked. */
export class CardList {
  #empty = element("div.empty", { hidden: "" });
  #more = button("Show more", () => this.#extend(true), ".small.more");
  #update = button("", () => this.#sortAgain(), ".primary.small");
  #extension = new Task();
  #rows = new Map();
  #asked = null; // kept, since a later page must ask with the very same times
  #cursor = null;
  #current = null;
  #sortedAt = 0; // the collection's number of articles when the list was last put in order
  #endWatcher = new IntersectionObserver((all) => all.at(-1).isIntersecting && this.#extend(false), NEAR);
  #rowWatcher = new IntersectionObserver((entries) => this.#onScrolled(entries), NEAR);

  /** `onCards(cards, isTop)` hears of each page, and whether the list has started anew with it. */
  constructor(source, listing, onCards) {
    Object.assign(this, { source, listing, onCards });
    this.items = element("ul.stories", { "aria-label": listing.label });
    this.live = new Live(source.feed, this.items);
    this.#more.hidden = this.#update.hidden = true;
    this.node = element(
      "div.list",
      element("div.over-list", this.#update),
      this.live.error,
      this.items,
      this.#empty,
      this.#extension.error,
      this.#more,
      this.live.status,
    );
  }

  load(query) {
    this.query = query;
    this.#cursor = null;
    this.#extension.stop();
    const read = async (signal, change) => {
      if (!change || !this.#rows.size) await this.#sort(signal, true);
      else if (change.isOwn) await this.#sort(signal, false);
      else await this.#recount(signal, change.stories);
      const count = [...this.#rows.values()].filter(({ node }) => !node.matches(".ended")).length;
      return this.#cursor || !count ? "" : counted(count, ...this.listing.nouns);
    };
    return this.live.start(read, "Looking…");
  }

  /** Whether there is more than it shows, until the reader asks. */
  get isBehind() {
    return !this.#update.hidden;
  }

  markCurrent(id) {
    this.linkOf(this.#current)?.removeAttribute("aria-current");
    this.linkOf((this.#current = id))?.setAttribute("aria-current", "true");
  }

  linkOf(id) {
    return this.#rows.get(id)?.link;
  }

  #page(asked, signal) {
    return this.source.page(this.listing.level, asked, signal);
  }

  // Unless it starts anew, as many are fetched as are shown, so that the page stays where it is scrolled to.
  async #sort(signal, isAnew) {
    const limit = isAnew ? PAGE : Math.min(Math.max(this.#rows.size, PAGE), 1000);
    const articles = this.source.info?.articles;
    let [asked, page, nothing] = [null, { items: [] }, null];
    try {
      asked = this.listing.asked(this.query);
      page = await this.#page({ ...asked, limit }, signal);
      nothing = !page.items.length && (await this.listing.whyEmpty(this.query, signal));
    } catch (error) {
      if (isAnew && !signal.aborted) this.#replace(page, null, true); // the old rows are of other filters
      throw error;
    }
    if (signal.aborted) return;
    [this.#asked, this.#sortedAt] = [asked, articles];
    this.#replace(page, nothing, isAnew);
  }

  #replace(page, nothing, isAnew) {
    const [before, focused] = [isAnew ? new Map() : this.#rows, document.activeElement];
    const hadFocus = this.items.contains(focused);
    this.#extension.stop();
    this.#rowWatcher.disconnect();
    this.#rows = new Map();
    this.#update.hidden = true;
    fill(this.items);
    fill(this.#empty, nothing).hidden = !nothing;
    this.#add(page, before);
    if (hadFocus) focused.focus({ preventScroll: true });
    this.onCards(page.items, isAnew);
  }

  #maySortUnasked() {
    const isAtTop = this.items.getBoundingClientRect().top >= 0 && this.#rows.size <= PAGE;
    return this.listing.isTicker && isAtTop && !this.items.matches(":hover");
  }

  // The feed does not tell which story an article has left, so any row may be stale. Those that are far
  // from sight are read when they come near, which keeps a round's cost apart from the list's length.
  async #recount(signal, touched) {
    const asked = this.listing.asked(this.query);
    const top = await this.#page({ ...asked, limit: PAGE }, signal);
    if (signal.aborted) return;
    const isInOrder = () =>
      [...this.#rows.keys()].slice(0, PAGE).join() === top.items.map(({ id }) => id).join();
    if (!isInOrder() && this.#maySortUnasked()) return this.#sort(signal, false);
    for (const row of this.#rows.values()) row.isStale = true;
    for (const card of top.items) {
      if (this.#rows.has(card.id)) this.#rows.get(card.id).show(card);
      else if (!this.#cursor && !this.listing.isTicker) this.#append(card, true);
    }
    const isDue = ({ isNear, card }) => isNear || touched.has(card.story ?? card.id);
    await this.#reread([...this.#rows.values()].filter(isDue), signal);
    const added = this.source.info.articles - this.#sortedAt;
    // The rest of a list is ranked as it was at its start, so it would never come to a new card.
    const mayLack = added > 0 && top.next_cursor && !this.listing.isTicker;
    if (signal.aborted || (isInOrder() && !mayLack)) return;
    this.#update.textContent = `${added > 0 ? counted(added, "new article") : "Stories changed"} · Update the list`;
    this.#update.hidden = false;
  }

  async #reread(rows, signal) {
    const stale = rows.filter(({ isStale }) => isStale);
    const ids = stale.map(({ card }) => card.id);
    const cards = await this.source.cards(this.listing.level, ids, this.listing.asked(this.query), signal);
    for (const row of stale) row.show(cards.get(row.card.id));
  }

  #onScrolled(entries) {
    const rows = new Map([...this.#rows.values()].map((row) => [row.node, row]));
    for (const { target, isIntersecting } of entries)
      if (rows.has(target)) rows.get(target).isNear = isIntersecting;
    const near = [...rows.values()].filter(({ isNear }) => isNear);
    for (const row of near) row.showHit();
    if (near.some(({ isStale }) => isStale)) this.live.refresh();
  }

  async #sortAgain() {
    await this.load(this.query);
    this.items.querySelector("a")?.focus({ preventScroll: true });
    if (this.node.getBoundingClientRect().top < 0) this.node.closest(".board").scrollIntoView();
  }

  #extend(takesFocus) {
    const cursor = this.#cursor;
    if (!cursor) return;
    this.#extension.run("", async (signal) => {
      const page = await this.#page({ ...this.#asked, limit: PAGE, cursor }, signal);
      if (signal.aborted) return;
      const [hadFocus, start] = [takesFocus || document.activeElement === this.#more, this.#rows.size];
      this.#add(page, new Map());
      this.onCards(page.items, false);
      if (hadFocus) focusOn(this.items.children[start]?.firstChild);
    });
  }

  #add({ items, next_cursor }, reusable) {
    for (const card of items) if (!this.#rows.has(card.id)) this.#append(card, false, reusable.get(card.id));
    this.#cursor = next_cursor;
    this.#more.hidden = !next_cursor;
    this.#endWatcher.disconnect();
    this.#endWatcher.observe(this.#more);
    this.markCurrent(this.#current);
  }

  #append(card, isLate, row = this.#rowFor(card, isLate)) {
    row.show(card);
    this.#rows.set(card.id, row);
    this.items.append(row.node);
    this.#rowWatcher.observe(row.node);
  }

  #rowFor(card, isLate) {
    const { source, listing, query } = this;
    const place = listing.place(card);
    return new CardRow(
      listing.link({ ...query, development: "", article: "", ...place }),
      source.search(query.q),
      (card) => listing.about(card, isLate),
      async () => (await source.matching({ ...this.#asked, ...place, limit: 1 }))[0],
    );
  }
}
