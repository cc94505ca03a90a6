import { button, element, focusOn, showLeft } from "../dom.js";
import { Rows } from "../rows.js";
import { headline, timeOf } from "../words.js";
import { developmentRow } from "./development.js";
import { memberRow } from "./member.js";

const [FIRST_SHOWN, MORE_SHOWN] = [12, 40];

const momentOf = (member) => member.published ?? member.arrived;
const byTime = (one, other) => timeOf(momentOf(one) ?? "") - timeOf(momentOf(other) ?? "") || 0;

/** A story as its developments, in order of time. Those that a search finds come first. */
export class Timeline {
  #list = element("ol.developments", { "aria-label": "Developments" });
  #more = button("", () => this.#extend(), ".small.more");
  #unfolded = new Set();
  #rows = new Rows(this.#list, (stop) =>
    developmentRow(stop, (member, isLead) => this.#member(member, isLead), this.#unfolded),
  );
  #shown = FIRST_SHOWN;
  #story = null;
  #known = null; // the articles that were there when the story was opened
  #leads = new Map();
  selected = new Set();
  node = element("div.stack", this.#list, this.#more);

  /** Without `onSelect`, there is nothing to tick. `onMore` is to call `prepare` and `show` again. */
  constructor({ source, search, linkTo, isLatestFirst, onSelect, onMore }) {
    Object.assign(this, { source, search, linkTo, isLatestFirst, onSelect, onMore });
  }

  /** Fetches the cards of the developments that will be shown, as far as `sought` at least. */
  async prepare(story, sought, signal) {
    const ids = this.#developments(story).map(([id]) => id);
    this.#shown = Math.max(this.#shown, ids.indexOf(sought) + 1);
    const lacking = ids.slice(0, this.#shown).filter((id) => !story.developments.has(id));
    for (const [id, card] of await this.source.cards("developments", lacking, {}, signal))
      story.developments.set(id, card);
    if (story.card.revision !== this.#story?.card.revision) this.#leads.clear();
    this.#story = story;
  }

  show() {
    const members = new Map(this.#story.members.map((member) => [member.id, member]));
    const developments = this.#developments(this.#story);
    this.#known ??= members;
    this.#rows.show(developments.slice(0, this.#shown).map(([id, own]) => this.#stop(id, own, members)));
    showLeft(this.#more, developments.length - this.#shown);
    this.select([...this.selected].filter((id) => members.has(id)));
  }

  /** Marks that development, and gives its row. */
  mark(id) {
    for (const row of this.#list.children) row.classList.toggle("sought", row === this.#rows.get(id));
    return this.#rows.get(id);
  }

  select(ids) {
    this.selected = new Set(ids);
    for (const box of this.#list.querySelectorAll("input")) box.checked = this.selected.has(box.value);
    this.onSelect?.();
  }

  #developments({ members, found }) {
    const all = [...Map.groupBy(members.toSorted(byTime), ({ development }) => development)];
    if (this.isLatestFirst) all.reverse();
    const { true: first = [], false: rest = [] } = Object.groupBy(all, ([, own]) =>
      own.some(({ id }) => found.has(id)),
    );
    return [...first, ...rest];
  }

  // A lead stays while articles only arrive, so that a headline does not change as it is read.
  #stop(id, own, members) {
    const card = this.#story.developments.get(id);
    const described = own.map((member) => ({
      ...member,
      cover: members.has(member.copy_of) && headline(members.get(member.copy_of)),
      isFound: this.#story.found.has(member.id),
      isNew: !this.#known.has(member.id),
    }));
    const found = described.filter(({ isFound }) => isFound);
    const [choices, usual] = [found.length ? found : described, this.#leads.get(id) ?? card?.lead.id];
    const lead = choices.find((each) => each.id === usual) ?? choices[0];
    this.#leads.set(id, lead.id);
    const repeats = [...new Set([...found, ...described])].filter((each) => each !== lead);
    const began = momentOf(own[0]);
    return {
      id,
      began,
      adds: card?.adds ?? [],
      lead: { ...lead, isTimed: lead.published === began },
      repeats,
    };
  }

  async #extend() {
    const start = this.#shown;
    this.#shown += MORE_SHOWN;
    await this.onMore();
    focusOn(this.#list.children[start]?.querySelector(".headline"));
  }

  #member(member, isLead) {
    const href = this.linkTo({ story: member.story, article: member.id });
    return memberRow(member, {
      search: this.search,
      href,
      isLead,
      tick: this.onSelect && this.#tick(member),
    });
  }

  // An article's copies go where it goes, and so does all that is folded under it.
  #tick(member) {
    const onchange = ({ target }) => {
      const isFolded = !this.#unfolded.has(member.development);
      for (const { id, copy_of, development } of this.#story.members) {
        if (id === member.id || copy_of === member.id || (isFolded && development === member.development))
          this.selected[target.checked ? "add" : "delete"](id);
      }
      this.select(this.selected);
    };
    return element("input", {
      type: "checkbox",
      value: member.id,
      checked: this.selected.has(member.id) ? "" : null,
      onchange,
      "aria-label": `Select: ${headline(member)}`,
      "data-key": `tick ${member.id}`,
    });
  }
}
