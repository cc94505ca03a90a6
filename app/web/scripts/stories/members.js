import { button, element, focusOn, pagedList } from "../dom.js";
import { counted, headline, percent, quoted, shortened, timeOf, when } from "../words.js";
import { passage, withFound } from "./found.js";

const FIRST_SHOWN = 60;
const FIRST_COPIES = 20;
const LEAD_CHARS = 180;

/** Where and when an article appeared. Only a web address becomes a link. */
export function origin({ source, published, url }) {
  const name = source ? shortened(source, 60) : "original";
  const link =
    /^https?:\/\//i.test(url ?? "") && element("a", { href: url, target: "_blank", rel: "noreferrer" }, name);
  return [
    (link || source) && element("bdi", link || name),
    published && element("span", when(timeOf(published))),
  ];
}

/** A story's articles, with each copy folded under the article that covers it. */
export class Members {
  #list = element("ul.members", { "aria-label": "Articles" });
  #more = button("", () => this.#extend(), ".small.more");
  #rows = new Map();
  #unfolded = new Map();
  #shown = FIRST_SHOWN;
  #known = null;
  selected = new Set();
  node = element("div.stack", this.#list, this.#more);

  /** Without `onSelect`, there is nothing to tick. */
  constructor(words, linkTo, onSelect) {
    this.linkTo = linkTo;
    this.words = words;
    this.onSelect = onSelect;
  }

  /** Articles in `found` come first. On a later call, a row that is unchanged is not touched. */
  show(members, found) {
    const ids = new Set(members.map(({ id }) => id));
    this.#known ??= ids;
    this.found = found;
    this.selected = new Set([...this.selected].filter((id) => ids.has(id)));
    const groups = Map.groupBy(members, ({ id, copy_of }) => (ids.has(copy_of) ? copy_of : id));
    const foundFirst = (one, other) => found.has(other.id) - found.has(one.id);
    const places = new Map([...this.#rows.keys()].map((id, place) => [id, place]));
    const rank = ([id, group]) =>
      places.get(id) ?? members.length + !group.some((each) => found.has(each.id));
    this.groups = [...groups]
      .sort((one, other) => rank(one) - rank(other))
      .map(([id, group]) => [
        group.find((each) => each.id === id),
        group.filter((each) => each.id !== id).sort(foundFirst),
      ]);
    this.#render();
  }

  select(ids) {
    this.selected = new Set(ids);
    for (const box of this.#list.querySelectorAll("input")) box.checked = this.selected.has(box.value);
    this.onSelect();
  }

  #extend() {
    const start = this.#shown;
    this.#shown += 200;
    this.#render();
    focusOn(this.#list.children[start].querySelector(".headline"));
  }

  #render() {
    const focused = this.#list.contains(document.activeElement) && document.activeElement.dataset.key;
    const rows = new Map();
    for (const [member, copies] of this.groups.slice(0, this.#shown)) {
      const state = JSON.stringify([member, copies]);
      const before = this.#rows.get(member.id);
      rows.set(member.id, before?.state === state ? before : { state, node: this.#group(member, copies) });
    }
    for (const [id, row] of this.#rows) if (rows.get(id) !== row) row.node.remove();
    let place = 0;
    for (const { node } of rows.values()) {
      if (this.#list.children[place] !== node)
        this.#list.insertBefore(node, this.#list.children[place] ?? null);
      place++;
    }
    this.#rows = rows;
    const left = this.groups.length - rows.size;
    this.#more.hidden = !left;
    this.#more.textContent = `Show more (${left.toLocaleString("en")} left)`;
    if (focused)
      this.#list.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }

  #group(member, copies) {
    if (!copies.length) return element("li", this.#row(member, copies));
    const fold = element(
      "div.copies",
      pagedList("ul", copies, (copy) => element("li", this.#row(copy, [], null, member)), FIRST_COPIES),
    );
    const toggle = button(counted(copies.length, "copy", "copies"), () => unfold(fold.hidden), ".fold");
    const unfold = (isOpen) => {
      this.#unfolded.set(member.id, (toggle.ariaExpanded = isOpen));
      fold.hidden = !isOpen;
    };
    toggle.dataset.key = `fold ${member.id}`;
    unfold(this.#unfolded.get(member.id) ?? this.found.has(copies[0].id));
    return element("li", this.#row(member, copies, toggle), fold);
  }

  #row(member, copies, toggle, cover) {
    const { id, title, text, manual, probability } = member;
    const lead = passage(member, this.words) || (title && text && !cover && shortened(text, LEAD_CHARS));
    const link = {
      href: this.linkTo({ story: member.story, article: id }),
      dir: "auto",
      "data-key": `open ${id}`,
    };
    return element(
      this.found.has(id) ? "div.member.found" : "div.member",
      this.onSelect && this.#tick(member, copies),
      element("a.headline", link, withFound(headline(member), this.words)),
      lead && element("p.lead", { dir: "auto" }, withFound(lead, this.words)),
      element(
        "p.about",
        !this.#known.has(id) && element("span.badge.new", "new"),
        origin(member),
        manual
          ? element("span", "placed by an editor")
          : !cover && probability && element("span", `${percent(probability)}\u00a0match`),
        cover &&
          element(
            "span",
            headline(cover) === headline(member) ? "copy" : `copy of ${quoted(headline(cover))}`,
          ),
        toggle,
      ),
    );
  }

  // An article's copies go where it goes, unless they are then unticked.
  #tick(member, copies) {
    const onchange = ({ target }) => {
      for (const { id } of [member, ...copies]) this.selected[target.checked ? "add" : "delete"](id);
      this.select(this.selected);
    };
    const checked = this.selected.has(member.id) ? "" : null;
    const label = `Select: ${headline(member)}`;
    return element("input", {
      type: "checkbox",
      value: member.id,
      checked,
      onchange,
      "aria-label": label,
      "data-key": `tick ${member.id}`,
    });
  }
}
