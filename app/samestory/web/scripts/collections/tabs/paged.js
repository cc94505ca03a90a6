import { button, element } from "../../dom.js";
import { Live } from "../../live.js";
import { Rows } from "../../rows.js";

const PAGE = 20;
const MOST_AT_ONCE = 1000;

/**
 * A tab that lists a route's items, and reads all that it shows again after each change.
 * `complete(items, signal)` may add to them what their rows need.
 */
export function pagedTab(collection, { route, label, head, nothing, render, complete = (items) => items }) {
  const live = new Live(collection.feed);
  const rows = new Rows(element("ul.rows", { "aria-label": label }), render);
  const more = button("Show more", () => ((shown += 5 * PAGE), live.refresh()), ".more");
  let shown = PAGE;

  async function read(signal) {
    const items = [];
    let cursor = "";
    while (cursor !== null && items.length < shown) {
      const limit = Math.min(shown - items.length, MOST_AT_ONCE);
      const page = await collection.get([route], { limit, cursor }, signal);
      items.push(...page.items);
      cursor = page.next_cursor;
    }
    const completed = await complete(items, signal);
    if (signal.aborted) return;
    rows.show(completed);
    more.hidden = !cursor;
    return items.length ? "" : nothing;
  }

  more.hidden = true;
  const node = element("div.stack", head, live.error, rows.list, live.status, more);
  return { node, show: () => live.start(read, "Loading…"), hide: () => live.stop() };
}
