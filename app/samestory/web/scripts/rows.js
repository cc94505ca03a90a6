import { focusOn } from "./dom.js";

const CONTROLS = "a, button, input, summary";

/** Keeps a list's rows in step with items that have an `id`. A row whose item is unchanged is not touched. */
export class Rows {
  #rows = new Map();

  constructor(list, render) {
    this.list = list;
    this.render = render;
  }

  get(id) {
    return this.#rows.get(id)?.node;
  }

  show(items) {
    const restoreFocus = this.#noteFocus();
    const rows = new Map();
    for (const item of items) {
      const [state, before] = [JSON.stringify(item), this.#rows.get(item.id)];
      rows.set(item.id, before?.state === state ? before : { state, node: this.render(item) });
    }
    for (const [id, row] of this.#rows) if (rows.get(id) !== row) row.node.remove();
    let next = this.list.firstChild;
    for (const { node } of rows.values()) {
      if (node === next) next = node.nextSibling;
      else this.list.insertBefore(node, next);
    }
    this.#rows = rows;
    restoreFocus();
  }

  // The focus goes to the same control of a row that is drawn anew, or to the row that takes its place.
  #noteFocus() {
    const focused = document.activeElement;
    const ids = [...this.#rows.keys()];
    const place = ids.findIndex((id) => this.get(id).contains(focused));
    const nameOf = (control) => control.dataset.key ?? control.textContent;
    return () => {
      if (place < 0 || focused === document.activeElement) return;
      const controls = [...(this.get(ids[place])?.querySelectorAll(CONTROLS) ?? [])];
      const row = this.get(ids[place]) ?? this.list.children[place] ?? this.list.lastChild;
      const same = controls.find((control) => nameOf(control) === nameOf(focused));
      focusOn(same ?? row ?? this.list.parentNode, { preventScroll: true });
    };
  }
}
