import { pause } from "../api.js";

const WAIT_SECONDS = 25;
const PAUSE_SECONDS = 1;

/**
 * Calls `onChange({stories, articles, ended})` for each run of changes after `cursor`, until `signal` aborts.
 * `onCursor` hears how far it has come.
 */
export async function follow(collection, cursor, { onChange, onCursor }, signal) {
  while (!signal.aborted) {
    const items = [];
    for (let wait = WAIT_SECONDS, more = true; more; wait = 0) {
      const page = await collection.get(["changes"], { cursor, wait, limit: 1000 }, signal);
      items.push(...page.items);
      ({ more, next_cursor: cursor } = page);
    }
    const started = performance.now();
    if (items.length) await onChange(touchedBy(items));
    onCursor(cursor);
    // A busy feed must not keep the server busy redrawing it.
    await pause(Math.max(PAUSE_SECONDS, (4 * (performance.now() - started)) / 1000));
  }
}

function touchedBy(items) {
  const { story: stories = [], article: articles = [] } = Object.groupBy(items, ({ kind }) => kind);
  const hasEnded = new Map(stories.map(({ id, ended }) => [id, ended]));
  return {
    stories: new Set([...hasEnded.keys(), ...articles.map(({ story }) => story)]),
    articles: new Set(articles.map(({ id }) => id)),
    ended: [...hasEnded.keys()].filter((id) => hasEnded.get(id)),
  };
}
