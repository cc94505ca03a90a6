import { button, element, fill, focusOn } from "../dom.js";
import { Task } from "../task.js";
import { counted, languageName } from "../words.js";
import { wanted } from "./filters.js";
import { wordsOf } from "./found.js";
import { storyFacts } from "./list.js";
import { Members } from "./members.js";
import { timeline } from "./timeline.js";

const SOURCES_NAMED = 6;

/** One story. Its head has a fixed height, so that an arrival does not push the articles down. */
export class StoryPane {
  #body = element("div.story");
  #task = new Task(this.#body);
  #back = element("a.back", "← All stories");
  node = element(
    "section.card.pane",
    { "aria-label": "Story", hidden: "" },
    this.#back,
    this.#task.error,
    this.#body,
  );
  #linkTo = (changes) => this.source.link({ ...this.query, story: "", article: "", ...changes });
  story = null;

  constructor(source) {
    this.source = source;
  }

  open(id, query) {
    this.node.hidden = false;
    this.query = query;
    this.story = null;
    this.#back.href = this.#linkTo({});
    return this.#task.run("", async (signal) => {
      const story = await this.#fetch(id, signal).catch((error) => {
        if (!signal.aborted) fill(this.#body);
        throw error;
      });
      if (signal.aborted) return;
      this.#build();
      fill(this.title, story.card.title);
      this.#describe(story);
      this.node.scrollTop = 0;
    });
  }

  close() {
    this.#task.stop();
    this.node.hidden = true;
    this.story = null;
  }

  focus() {
    focusOn(this.story ? this.title : this.node, { preventScroll: true });
  }

  /** Only an editor's own correction may change the title under their eyes. */
  async refresh(isCorrection, signal) {
    const before = this.story;
    const story = await this.#fetch(before.card.id, signal);
    if (this.story !== before) return;
    const edge = Math.max(0, this.node.getBoundingClientRect().top);
    const rows = [...this.#body.querySelectorAll(".members > li")];
    const anchor = this.node.scrollTop > 0 && rows.find((row) => row.getBoundingClientRect().top >= edge);
    const top = anchor && anchor.getBoundingClientRect().top;
    if (isCorrection) fill(this.title, story.card.title);
    this.#describe(story);
    if (anchor?.isConnected) this.node.scrollTop += anchor.getBoundingClientRect().top - top;
  }

  async #fetch(id, signal) {
    const asked = wanted(this.query);
    const isSearch = asked.q?.trim() || asked.source || asked.language;
    const [story, found] = await Promise.all([
      this.source.story(id, signal),
      isSearch ? this.source.matching(id, { ...asked, limit: 1000 }, signal) : [],
    ]);
    return { ...story, found: new Set(found.map((each) => each.id)) };
  }

  #build() {
    const { editor } = this.source;
    this.members = new Members(wordsOf(this.query.q), this.#linkTo, editor && (() => this.#count()));
    const chosen = () => this.story.members.filter(({ id }) => this.members.selected.has(id));
    this.title = element("h3", { dir: "auto" });
    this.facts = element("p.about.one-line");
    this.chart = element("div");
    this.sources = element("details.sources", element("summary.one-line"), element("ul.chips"));
    this.tally = element("span.quiet.one-line");
    this.forChosen = editor && [
      button("Move…", () => editor.move(chosen(), this.story.card), ".small"),
      button("Split off", () => editor.split(chosen()), ".small"),
    ];
    this.merge = editor && button("Merge story…", () => editor.merge(this.story.card), ".small");
    this.selector =
      editor &&
      button("", () => this.members.select(this.members.selected.size ? [] : this.story.found), ".small");
    const tools = element("div.tools", this.tally, this.selector, this.forChosen, this.merge);
    fill(
      this.#body,
      element("header", this.title, this.facts),
      this.chart,
      this.sources,
      tools,
      this.members.node,
    );
  }

  #describe(story) {
    const { card, members, found } = (this.story = story);
    const languages = card.languages.length > 1 && card.languages.map(languageName).join(", ");
    this.facts.textContent = [counted(card.size, "article"), ...storyFacts(card), languages]
      .filter(Boolean)
      .join(" · ");
    fill(this.chart, timeline(members));
    this.#listSources(members);
    this.members.show(members, found);
    this.#count();
  }

  #listSources(members) {
    const groups = Map.groupBy(
      members.filter(({ source }) => source),
      ({ source }) => source.toLowerCase(),
    );
    const ranked = [...groups.values()].sort((one, other) => other.length - one.length);
    const [summary, chips] = this.sources.children;
    const named = ranked
      .slice(0, SOURCES_NAMED)
      .map(([{ source }], place) => [place > 0 && ", ", element("bdi", source)]);
    fill(summary, element("span.quiet", "Sources "), named, ranked.length > SOURCES_NAMED && ", …");
    const chip = (group) => {
      const link = element(
        "a",
        { href: this.#linkTo({ source: group[0].source, story: group[0].story }) },
        element("bdi", group[0].source),
      );
      return element("li", link, ` ${group.length}`);
    };
    fill(chips, ranked.map(chip));
    this.sources.hidden = !ranked.length;
  }

  #count() {
    const [{ size }, { found, members }] = [this.members.selected, this.story];
    const hint = found.size
      ? `${counted(found.size, "match", "matches")}, shown first`
      : "Open one to see why it is here";
    this.tally.textContent = size ? `${size.toLocaleString("en")} selected` : hint;
    if (!this.forChosen) return;
    const [move, split] = this.forChosen;
    this.selector.textContent = size ? "Clear" : "Select";
    this.selector.hidden = !size && !found.size;
    this.merge.hidden = size > 0;
    move.disabled = !size;
    split.disabled = !size || size === members.length;
  }
}
