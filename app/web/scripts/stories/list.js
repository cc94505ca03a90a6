import { button, element, fill, focusOn } from "../dom.js";
import { Task } from "../task.js";
import { counted, headline, period, timeOf } from "../words.js";
import { wanted } from "./filters.js";
import { passage, showsAll, withFound, wordsOf } from "./found.js";

const PAGE = 30;
const MOST_REFRESHED = 120;

export function storyFacts(card) {
  const { size, sources, originals } = card.in_range ?? card;
  const copies = size - originals;
  return [
    size < card.size && `${size.toLocaleString("en")} of ${card.size.toLocaleString("en")} in range`,
    sources && counted(sources, "source"),
    copies && counted(copies, "copy", "copies"),
    card.first_published && period(timeOf(card.first_published), timeOf(card.last_published)),
  ].filter(Boolean);
}

/** The ranked stories. More are fetched as the reader nears the end. */
export class StoryList {
  #items = element("ul.stories", { "aria-label": "Stories" });
  #empty = element("div.empty", { hidden: "" });
  #more = button("Show more stories", () => this.#extend(true), ".small.more");
  #task = new Task(this.#items);
  #extension = new Task();
  #rows = new Map();
  #cursor = null;
  #current = null;
  node = element(
    "div.list",
    this.#task.error,
    this.#items,
    this.#empty,
    this.#extension.error,
    this.#more,
    this.#task.status,
  );

  /** `onCards(cards, isFirstPage)` hears of each page. */
  constructor(source, onCards) {
    this.source = source;
    this.onCards = onCards;
    this.#more.hidden = true;
    const nearEnd = (entries) => entries.at(-1).isIntersecting && this.#extend(false);
    this.watcher = new IntersectionObserver(nearEnd, { rootMargin: "600px" });
  }

  /** With `keepsLength`, as many are fetched as are shown, so that the page stays where it is scrolled to. */
  load(query, keepsLength = false) {
    const limit = keepsLength ? Math.min(Math.max(this.#rows.size, PAGE), 1000) : PAGE;
    this.query = query;
    this.#cursor = null;
    this.#extension.stop();
    return this.#task.run("Finding stories…", async (signal) => {
      // Kept, since a later page must ask with the very same times.
      [this.asked, this.words, this.signal] = [wanted(query), wordsOf(query.q), signal];
      const page = await this.source.stories({ ...this.asked, limit }, signal);
      const nothing = !page.items.length && (await this.source.whyNoStories(query, signal));
      if (signal.aborted) return;
      this.#rows.clear();
      fill(this.#items);
      fill(this.#empty, nothing).hidden = !nothing;
      this.#add(page, true);
      return page.next_cursor || nothing ? "" : counted(page.items.length, "story", "stories");
    });
  }

  /** Brings the counts up to date, and moves nothing. Whether the order is now out of date. */
  async refresh(ended, signal) {
    if (!this.#rows.size) return this.load(this.query).then(() => false);
    const [asked, limit] = [this.asked, Math.min(this.#rows.size + PAGE, MOST_REFRESHED)];
    const { items } = await this.source.stories({ ...wanted(this.query), limit }, signal);
    if (asked !== this.asked) return false;
    for (const id of ended) this.#rows.get(id)?.classList.add("ended");
    for (const card of items) {
      if (this.#rows.has(card.id)) describe(this.#rows.get(card.id), card);
      else if (!this.#cursor) this.#items.append(this.#row(card, true));
    }
    if (!this.#cursor) this.#task.status.textContent = "";
    const shown = [...this.#rows.keys()].slice(0, limit);
    return shown.some((id, place) => id !== items[place]?.id);
  }

  get hasMore() {
    return Boolean(this.#cursor);
  }

  markCurrent(id) {
    this.linkOf(this.#current)?.removeAttribute("aria-current");
    this.linkOf((this.#current = id))?.setAttribute("aria-current", "true");
  }

  linkOf(id) {
    return this.#rows.get(id)?.firstChild;
  }

  #extend(takesFocus) {
    const cursor = this.#cursor;
    if (!cursor) return;
    this.#extension.run("", async (signal) => {
      const page = await this.source.stories({ ...this.asked, limit: PAGE, cursor }, signal);
      if (signal.aborted) return;
      const hadFocus = takesFocus || document.activeElement === this.#more;
      const [first] = this.#add(page, false);
      if (hadFocus) focusOn(first?.firstChild);
    });
  }

  #add({ items, next_cursor }, isFirstPage) {
    const added = items.filter(({ id }) => !this.#rows.has(id)).map((card) => this.#row(card));
    this.#items.append(...added);
    this.#cursor = next_cursor;
    this.#more.hidden = !next_cursor;
    this.watcher.disconnect();
    this.watcher.observe(this.#more);
    this.markCurrent(this.#current);
    this.onCards(items, isFirstPage);
    return added;
  }

  #row(card, isNew = false) {
    const hit =
      this.words.size > 0 && !showsAll(card.title, this.words) && element("span.hit", { dir: "auto" });
    const link = element(
      "a",
      { href: this.source.link({ ...this.query, story: card.id, article: "" }) },
      element("span.size"),
      element("span.title", { dir: "auto" }, withFound(card.title, this.words)),
      hit,
      element("span.about", isNew && element("span.badge.new", "new"), element("span.counts")),
    );
    const row = element("li", link);
    describe(row, card);
    this.#rows.set(card.id, row);
    if (hit) onceNear(hit, () => this.#showHit(card, hit));
    return row;
  }

  // The story's title need not be the article that the search found.
  async #showHit(card, node) {
    const { asked, words, signal } = this;
    const [article] = await this.source.matching(card.id, { ...asked, limit: 1 }, signal).catch(() => []);
    if (article) fill(node, withFound(passage(article, words) || headline(article), words));
  }
}

function onceNear(node, act) {
  const watcher = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      act();
    },
    { rootMargin: "200px" },
  );
  watcher.observe(node);
}

function describe(row, card) {
  const { size } = card.in_range ?? card;
  row.classList.toggle("single", size === 1);
  row.classList.remove("ended");
  const unit = element("span.unseen", size === 1 ? " article: " : " articles: ");
  fill(row.querySelector(".size"), size.toLocaleString("en"), unit);
  row.querySelector(".counts").textContent = storyFacts(card).join(" · ");
}
