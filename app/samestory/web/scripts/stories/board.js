import { address, go, linkWith } from "../address.js";
import { element } from "../dom.js";
import { toast } from "../toast.js";
import { FILTERS, Filters } from "./filters.js";
import { CardList } from "./list.js";
import { StoryPane } from "./pane.js";
import { openWhy } from "./why.js";

const sideBySide = matchMedia("(min-width: 901px)");
const NOTHING_OPEN = { story: "", development: "", article: "" };

/** Filters, the cards that they find and the open story. The source is a `Collection` or a `fileSource`. */
export class Board {
  query = null; // of the address
  #current = null; // the id of the card that is marked in the list
  #previewed = null; // the filters under which the pane was last filled unasked
  #why = null;

  /** The listing is as `STORIES`, with a `link(query)`, and with `tools` if the stories can be corrected. */
  constructor(source, listing) {
    Object.assign(this, { source, listing });
    this.filters = new Filters(listing);
    this.pane = new StoryPane(source, listing, (story) => this.#onStory(story));
    this.list = new CardList(source, listing, (cards, isTop) => this.#onCards(cards, isTop));
    this.node = element(
      "div.board.stack",
      this.filters.node,
      element("div.columns", this.list.node, this.pane.node),
    );
    this.pane.node.addEventListener("keydown", ({ key }) => key === "Escape" && this.#leavePane());
    // A link to the present address changes nothing by itself.
    this.list.items.addEventListener("click", ({ target }) => {
      if (target.closest("a")?.hash === location.hash) this.#enter(this.query).then(() => this.pane.focus());
    });
  }

  async show(query) {
    const before = this.query;
    const isRefiltered = !before || FILTERS.some((name) => before[name] !== query[name]);
    this.query = query;
    this.filters.show(query);
    this.node.classList.toggle("open", Boolean(query.story));
    if (isRefiltered) this.list.load(query);
    this.list.live.resume();
    this.pane.live.resume();
    if (!query.article) this.#closeWhy();
    if (!query.story) {
      if (!isRefiltered && before.story && !before.article) this.#focusList();
      return;
    }
    await this.#enter(query, isRefiltered);
    if (this.query !== query) return;
    if (query.article) this.#explain(query.article, !isRefiltered && !before.article);
    else if (before && (before.story !== query.story || before.development !== query.development))
      this.pane.focus();
  }

  hide() {
    this.#closeWhy();
    this.list.live.pause();
    this.pane.live.pause();
  }

  async #enter(place, isAnew = false) {
    this.#current = place.development ?? place.story;
    this.list.markCurrent(this.#current);
    if (isAnew || place.story !== this.pane.id || !this.pane.story) await this.pane.open(place, this.query);
    else await this.pane.seek(place.development);
  }

  // Where there is room for it, the top card's story fills the pane until one is chosen.
  #onCards(cards, isTop) {
    this.filters.offerLanguages(cards.flatMap((card) => card.languages ?? []));
    this.filters.offerSources(cards.map((card) => card.lead?.source));
    if (!isTop || this.query.story || (this.pane.hasSelection && this.#previewed === this.list.query)) return;
    this.#previewed = this.list.query;
    if (cards.length && sideBySide.matches) this.#enter(this.listing.place(cards[0]), true);
    else this.pane.close();
  }

  // A story that is merged goes on under the survivor's id.
  #onStory(story) {
    const { query } = this;
    const id = story?.card.id ?? "";
    this.filters.offerSources(story?.members.map((member) => member.source));
    if (!story) this.pane.close();
    if (this.listing.level === "stories") this.list.markCurrent((this.#current = id));
    if (!query.story || !this.node.checkVisibility()) return;
    if (!story) return go(linkWith(NOTHING_OPEN), { replace: true });
    if (query.story !== id)
      history.replaceState(null, "", this.listing.link(Object.assign(query, { story: id })));
    if (this.#why && !story.members.some((member) => member.id === query.article))
      this.#explain(query.article);
  }

  #focusList() {
    this.list.linkOf(this.#current)?.focus({ preventScroll: !sideBySide.matches });
  }

  #leavePane() {
    if (sideBySide.matches) this.#focusList();
    else go(linkWith(NOTHING_OPEN));
  }

  #closeWhy() {
    const dialog = this.#why;
    this.#why = null;
    dialog?.close();
  }

  #explain(id, isPushed) {
    this.#closeWhy();
    const { story } = this.pane;
    const member = story?.members.find((each) => each.id === id);
    if (!member) {
      if (story) toast("That article is no longer in this story.");
      return go(linkWith({ article: "" }), { replace: true });
    }
    const dialog = (this.#why = openWhy(member, story, this.source.scoring(), this.listing.tools));
    dialog.addEventListener("close", () => {
      if (this.#why !== dialog || !address().query.article) return;
      this.#why = null;
      // Going back leaves no spare step in the history, but it is slow, and a correction may follow at once.
      if (isPushed && !dialog.returnValue) history.back();
      else go(linkWith({ article: "" }), { replace: true });
    });
  }
}
