// A file's stories, as `samestory dedup` gives them.

import { post } from "../api.js";
import { asRecord } from "./reading.js";

/** Each article gains the fields of a collection's article, and its `name` in the download. */
export async function group(reading, scoring, signal) {
  const hasIds = reading.articles.some(({ id }) => id !== null);
  const articles = new Map();
  for (const article of reading.articles) {
    const name = hasIds ? (article.id ?? `(row ${article.position + 1})`) : String(article.position);
    // A file may repeat an id, and a request may not.
    const id = articles.has(name) ? `${name} (row ${article.position + 1})` : name;
    articles.set(id, { ...article, id, guid: null, name, given: { id: article.id, guid: article.guid } });
  }
  const records = Array.from(articles.values(), asRecord);
  const reply = await post("dedup", { articles: records, ...scoring }, { signal });
  const failed = reply.errors.map(({ position, error }) => ({ ...reading.articles[position], error }));
  const developments = reply.stories.flatMap((story) => story.developments);
  let turn = 0; // its place when stories are told in order of time
  for (const { id: development, articles: ids } of developments) {
    for (const id of ids)
      Object.assign(articles.get(id), { development, repeats: id === ids[0] ? null : ids[0], turn: turn++ });
  }
  const titlesOf = (groups) => new Map(groups.map(({ id, title }) => [id, title]));
  const stories = reply.stories.map(({ id: story, articles: ids, representative, copy_of, links }) =>
    [representative, ...ids.filter((id) => id !== representative)].map((id) => ({
      ...articles.get(id),
      story,
      relation: id === representative ? "new" : Object.hasOwn(copy_of, id) ? "copy" : "same_event",
      copy_of: Object.hasOwn(copy_of, id) ? copy_of[id] : null,
      ...(Object.hasOwn(links, id) ? links[id] : { match: null, probability: null }),
    })),
  );
  const warnings = reply.warnings.map((warning) => ({ ...warning, line: articles.get(warning.id).line }));
  return {
    stories,
    failed: [...reading.errors, ...failed],
    warnings: [...reading.warnings, ...warnings],
    titles: { stories: titlesOf(reply.stories), developments: titlesOf(developments) },
    model: reply.model.name,
    scoring,
  };
}
