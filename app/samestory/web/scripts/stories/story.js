import { action, button, element, fill } from "../dom.js";
import { counted, languageName } from "../words.js";
import { chartOf } from "./chart.js";
import { bySource } from "./development.js";
import { storyFacts } from "./listing.js";
import { Timeline } from "./timeline.js";

const SOURCES_NAMED = 4;
const FEWEST_CHARTED = 5;

/** One story: its head, the editor's tools and its timeline. */
export class StoryView {
  title = element("h3", { dir: "auto" });
  #facts = element("p.about.brief");
  #chart = element("div");
  #sources = element("details.sources", element("summary.brief"), element("ul.chips"));
  #tally = element("span.quiet.tally");
  #order = button("", () => this.#turn(), ".small");
  #buttons = null;
  story = null;

  /** `tools` are the editor's, if there is one. The other options are the timeline's. */
  constructor(tools, options) {
    this.linkTo = options.linkTo;
    this.timeline = new Timeline({ ...options, onSelect: tools && (() => this.#count()) });
    const { timeline } = this;
    const chosen = () => this.story.members.filter(({ id }) => timeline.selected.has(id));
    const onChosen = (label, act) => action(label, () => act(chosen(), this.story), ".small");
    this.#buttons = tools && {
      select: button("", () => timeline.select(timeline.selected.size ? [] : this.story.found), ".small"),
      move: onChosen("Move…", tools.move),
      split: onChosen("Split off", tools.split),
      remove: onChosen("Remove…", tools.remove),
      merge: action("Merge story…", () => tools.merge(this.story), ".small"),
    };
    this.nodes = [
      element("header", this.title, this.#facts),
      this.#chart,
      this.#sources,
      element("div.tools", this.#tally, this.#order, Object.values(this.#buttons ?? {})),
      timeline.node,
    ];
  }

  /** After the timeline's `prepare`. An arrival does not change the title under the reader's eyes. */
  show(story) {
    const [before, { card, members }] = [this.story, story];
    this.story = story;
    if (story !== before) {
      if (!before || card.id !== before.card.id || card.revision !== before.card.revision)
        fill(this.title, card.title);
      const languages = card.languages.length > 1 && card.languages.map(languageName).join(", ");
      const facts = [counted(card.size, "article"), ...storyFacts(card), languages];
      this.#facts.textContent = facts.filter(Boolean).join(" · ");
      fill(this.#chart, card.size >= FEWEST_CHARTED && chartOf(members));
      this.#listSources(members);
    }
    this.timeline.show();
    this.#count();
  }

  #turn() {
    this.timeline.isLatestFirst = !this.timeline.isLatestFirst;
    this.timeline.onMore();
  }

  #listSources(members) {
    const ranked = bySource(members);
    const [summary, chips] = this.#sources.children;
    const names = ranked
      .slice(0, SOURCES_NAMED)
      .map(([{ source }], place) => [place > 0 && ", ", element("bdi", source)]);
    fill(summary, element("span.quiet", "Sources "), names, ranked.length > SOURCES_NAMED && ", …");
    const chip = ({ 0: { source, story }, length }) =>
      element(
        "li",
        element("a", { href: this.linkTo({ source, story }) }, element("bdi", source)),
        ` ${length}`,
      );
    fill(chips, ranked.map(chip));
    this.#sources.hidden = !ranked.length;
  }

  #count() {
    const [{ size }, { card, found, members }] = [this.timeline.selected, this.story];
    const hint = found.size
      ? `${counted(found.size, "match", "matches")}, shown first`
      : "Open a headline to see why it is here";
    this.#tally.textContent = size ? `${size.toLocaleString("en")} selected` : hint;
    this.#order.textContent = this.timeline.isLatestFirst ? "Show earliest first" : "Show latest first";
    this.#order.hidden = size > 0 || card.developments < 2;
    if (!this.#buttons) return;
    const { select, move, split, remove, merge } = this.#buttons;
    select.textContent = size ? "Clear" : "Select";
    select.hidden = !size && !found.size;
    merge.hidden = size > 0;
    move.hidden = split.hidden = remove.hidden = !size;
    split.disabled = size === members.length;
  }
}
