// What is shown is in the fragment, as `#collections/wire?q=ferry`, which no server ever sees.

/** `{path: ["collections", "wire"], query: {q: "ferry"}}` */
export function address() {
  const [, path, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { path: path.split("/").filter(Boolean), query: Object.fromEntries(new URLSearchParams(query)) };
}

export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const linkTo = (path, query = {}) => `#${path.join("/")}${queryString(query)}`;

/** The present address with some parameters changed. An empty one is removed. */
export function linkWith(changes) {
  const { path, query } = address();
  return linkTo(path, { ...query, ...changes });
}

/** With `replace`, Back does not return to the present address. */
export function go(link, { replace = false } = {}) {
  if (link === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", link);
  dispatchEvent(new Event("hashchange"));
}
