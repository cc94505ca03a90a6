// Everything on the page is built here from nodes and text, so an article can never become markup.

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

export const byId = (id) => document.getElementById(id);

/**
 * `element("p.quiet", {title: "..."}, "text", node)`. An attribute that is null or undefined is left out,
 * and a `share` from 0 to 1 sets the CSS `--share`.
 */
export function element(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const { share, ...attributes } = content[0]?.constructor === Object ? content.shift() : {};
  if (share !== undefined) node.style.setProperty("--share", `${100 * share}%`);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, content);
}

/** Replaces the children. Whatever is falsy is left out. A node with a `dir` gets that of its text. */
export function fill(node, ...content) {
  node.replaceChildren(...content.flat(Infinity).filter(Boolean));
  if (node.dir && node.firstChild) node.dir = directionOf(node.textContent);
  return node;
}

// By most letters. A browser goes by the first, and an Arabic headline may well start with "BBC".
function directionOf(text) {
  const letters = text.slice(0, 300).match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length ? "rtl" : "auto";
}

export const button = (label, onclick, style = "") =>
  element(`button${style}`, { type: "button", onclick }, label);

/** A button for a change. A double click is one press, even where the first puts another button in its place. */
export function action(label, act, style) {
  const node = button(label, press, style);
  async function press({ detail: clicks }) {
    if (clicks > 1 || node.ariaDisabled) return;
    node.ariaDisabled = true;
    await Promise.resolve(act()).finally(() => (node.ariaDisabled = null));
  }
  return node;
}

/** `shown` is the node that has the text. */
export function copyButton(label, shown, text = shown.textContent) {
  const node = element("button.small", { type: "button", onclick: copy, "aria-live": "polite" }, label);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      node.textContent = "Copied";
    } catch {
      // There is no clipboard over plain HTTP, except on loopback.
      getSelection().selectAllChildren(shown);
      node.textContent = "Selected: press Ctrl+C";
    }
    setTimeout(() => (node.textContent = label), 2000);
  }
  return node;
}

export const field = (label, control) => element("label.field", element("span", label), control);

/** `choices` is `{value: label}`, or a list of such pairs. */
export function select(name, choices, chosen = "") {
  const pairs = Array.isArray(choices) ? choices : Object.entries(choices);
  const options = pairs.map(([value, label]) => new Option(label, value, false, value === chosen));
  return element("select", { name }, options);
}

/** `choices` is `{value: label}`. The first is chosen. */
export function radios(legend, name, choices) {
  const choice = ([value, label], place) =>
    element("label", element("input", { type: "radio", name, value, checked: place ? null : "" }), label);
  return element("fieldset.radios", element("legend.unseen", legend), Object.entries(choices).map(choice));
}

export function form(selector, submit, ...content) {
  const node = element(selector, ...content);
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return node;
}

/** Takes the focus without being a stop for Tab. */
export function focusOn(node, options) {
  if (node && node.tabIndex < 0) node.tabIndex = -1;
  node?.focus(options);
}

/** On a phone an answer would otherwise arrive below the fold, unseen. */
export function reveal(node) {
  if (node.getBoundingClientRect().top > 0.6 * innerHeight) node.scrollIntoView();
}

/** A modal that is thrown away when it closes. The browser gives the focus back. */
export function openDialog(style, title, ...content) {
  const close = button("Close", () => dialog.close());
  const dialog = element(
    `dialog.card${style}`,
    { "aria-label": title, onclose: () => dialog.remove() },
    element("header.spread", element("h2", title), close),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A button that tells how many are left, and hides when none is. */
export function showLeft(more, left) {
  more.hidden = left <= 0;
  more.textContent = `Show more (${left.toLocaleString("en")} left)`;
}

/** A list that shows `first` items, and more on request, so that a long one stays quick. */
export function pagedList(selector, items, render, first) {
  const list = element(selector);
  const more = button("", () => focusOn(extend(100)), ".small.more");
  function extend(count) {
    const start = list.childElementCount;
    const added = items.slice(start, start + count).map(render);
    list.append(...added);
    showLeft(more, items.length - list.childElementCount);
    return added[0];
  }
  extend(first);
  return [list, more];
}
