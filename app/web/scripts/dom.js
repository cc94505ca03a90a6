// Everything on the page is built here from nodes and text, so an article can never become markup.

export const byId = (id) => document.getElementById(id);

/** `element("p.quiet", {title: "..."}, "text", node)`; a `share` from 0 to 1 sets the CSS `--share`. */
export function element(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const { share, ...attributes } = content[0]?.constructor === Object ? content.shift() : {};
  if (share !== undefined) node.style.setProperty("--share", `${100 * share}%`);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of content.flat(Infinity)) if (child) node.append(child);
  return node;
}

export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** A list that shows `first` items, and more on request, so that a long one stays quick. */
export function pagedList(selector, items, render, first) {
  const list = element(selector);
  const more = element("button.small.more", { onclick: () => extend(50).focus() });
  function extend(count) {
    const start = list.childElementCount;
    const added = items.slice(start, start + count).map(render);
    list.append(...added);
    const left = items.length - list.childElementCount;
    more.hidden = !left;
    more.textContent = `Show more (${left.toLocaleString("en")} left)`;
    added[0]?.setAttribute("tabindex", "-1");
    return added[0];
  }
  extend(first);
  return [list, more];
}
