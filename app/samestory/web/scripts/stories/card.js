import { element, fill } from "../dom.js";
import { headline } from "../words.js";

/** One row of a list. It is changed in place, so that it keeps the focus and a click that is under way. */
export class CardRow {
  #size = element("span.size");
  #title = element("span.title", { dir: "auto" });
  #hit = element("span.hit", { dir: "auto" });
  #about = element("span");
  card = null;
  isNear = false; // to the part of the page that is in sight
  isStale = false; // the collection has changed since its card was read

  /** `about(card)` gives the last line, and `findHit()` the article that the search found. */
  constructor(href, search, about, findHit) {
    Object.assign(this, { search, about, findHit });
    this.link = element("a", { href }, this.#size, this.#title, this.#hit, this.#about);
    this.node = element("li", this.link);
  }

  /** Without a card, it has ended or left the filters. It keeps its place until the list is put in order. */
  show(card) {
    this.isStale = false;
    this.node.classList.toggle("ended", !card);
    if (!card) return fill(this.#about, element("span.about", "No longer in this list"));
    const { size } = card.in_range ?? card;
    this.node.classList.toggle("single", size === 1);
    fill(
      this.#size,
      size.toLocaleString("en"),
      element("span.unseen", size === 1 ? " article: " : " articles: "),
    );
    fill(this.#about, this.about(card));
    // An arrival does not change a story's title under the reader's eyes.
    const keepsTitle = card.revision
      ? card.revision === this.card?.revision
      : card.title === this.card?.title;
    this.card = card;
    if (keepsTitle) return;
    fill(this.#title, this.search.marked(card.title));
    fill(this.#hit).hidden = this.search.isShownBy(card.title);
    this.showHit();
  }

  /** The title need not have the words that were searched for. */
  async showHit() {
    if (!this.isNear || this.#hit.hidden || this.#hit.firstChild) return;
    const article = await this.findHit().catch(() => null);
    if (article) fill(this.#hit, this.search.marked(this.search.passage(article) || headline(article)));
  }
}
