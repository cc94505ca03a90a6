import { action, element } from "../../dom.js";
import { browserMemory } from "../../memory.js";
import { clearToast, toast, toastFailure } from "../../toast.js";
import { counted, named, quoted, sentence, timeOf, when } from "../../words.js";

const RECENT = 50;
const DEEDS = { move: "moved", split: "split off", merge: "merged" };

export const editorName = () => browserMemory.get("editor") || null;

/**
 * An editor's corrections. Each takes the stories' cards as the editor saw them, so the server refuses it if
 * one has changed. Each says what came of it, and offers to undo it.
 */
export class Editor {
  constructor(collection) {
    this.collection = collection;
  }

  /** `to` is `{story}` with a card, and may have the card of a `development` there, or null for a new one. */
  move(articles, from, { story, development }, note) {
    const title = (development ?? story).title;
    const done = `Moved ${named(articles)} to ${development === null ? "a new development" : quoted(title)}.`;
    const to = { story: story.id, development: development && development.id };
    return this.#move(articles, to, [from, story], note, done);
  }

  split(articles, from) {
    return this.#move(
      articles,
      { story: null },
      [from],
      null,
      `Split off ${named(articles)} as a new story.`,
    );
  }

  merge(card, survivor, note) {
    return this.#correct({
      path: ["stories", card.id, "merge"],
      body: { into: survivor.id, note },
      cards: [card, survivor],
      done: `Merged ${quoted(card.title)} into ${quoted(survivor.title)}.`,
      isIt: ({ kind, to }) => kind === "merge" && to === survivor.id,
    });
  }

  async undo(correction) {
    try {
      await this.collection.write("DELETE", ["corrections", correction], undefined, {
        query: { by: editorName() },
      });
      toast("Undone. The articles are back where they were.");
    } catch (error) {
      if (error.code === "correction_superseded") toast(sentence(`nothing was undone: ${error.message}`));
      else toastFailure(error);
    }
  }

  #move(articles, to, cards, note, done) {
    const ids = new Set(articles.map(({ id }) => id));
    const isIt = (made) =>
      made.kind === (to.story ? "move" : "split") &&
      (!to.story || made.to === to.story) &&
      (!to.development || made.to_developments.includes(to.development)) &&
      articles.every(({ development }) => made.from_developments.includes(development)) &&
      made.articles.length === ids.size &&
      made.articles.every((id) => ids.has(id));
    return this.#correct({ path: ["moves"], body: { articles: [...ids], ...to, note }, cards, done, isIt });
  }

  async #correct({ path, body, cards, done, isIt }) {
    const seen = Object.fromEntries(cards.map(({ id, revision }) => [id, revision]));
    clearToast(); // a view may show this correction before it is confirmed, beside the last one's Undo
    try {
      const reply = await this.collection.write("POST", path, { ...body, seen, by: editorName() });
      this.#confirm(done, reply.correction, reply.story ?? reply.id);
    } catch (error) {
      if (error.code !== "story_changed") return toastFailure(error);
      // After a lost reply the request is sent again, and the change that refuses it is its own.
      const recent = await this.#recent();
      const own = recent.find((made) => !made.undone && made.from.includes(cards[0].id) && isIt(made));
      const latest = recent.find(({ from, to }) => [...from, to].some((id) => Object.hasOwn(seen, id)));
      if (own && own === latest) this.#confirm(done, own.id, own.to);
      else this.#refuse(latest, cards);
    }
  }

  async #recent() {
    const { items } = await this.collection
      .get(["corrections"], { limit: RECENT })
      .catch(() => ({ items: [] }));
    return items;
  }

  #confirm(done, correction, story) {
    toast(done, correction && action("Undo", () => this.undo(correction), ".small"), this.#linkTo(story));
  }

  #refuse(latest, cards) {
    const isCause = latest && cards.some(({ updated }) => timeOf(latest.at) > timeOf(updated));
    const deed =
      isCause &&
      ` ${latest.by ?? "Another editor"} ${DEEDS[latest.kind]} ${counted(latest.articles.length, "article")}` +
        ` on ${when(timeOf(latest.at))}.`;
    toast(
      `Nothing was moved, because a story has changed since you saw it.${deed || ""}`,
      this.#linkTo(isCause ? latest.to : cards[0].id),
    );
  }

  #linkTo(story) {
    return element("a", { href: this.collection.link({ story }) }, "Open that story");
  }
}
