// Sends a file's articles in small batches.

import { mostArticles } from "../models.js";

const BATCH = 200;
const BATCH_CHARS = 500_000;
const SHARERS = 3; // the server takes up to three rows with one id for versions of an article
const STATUSES = {
  created: ["new", "will be added"],
  updated: ["updated", "will change a stored article"],
  unchanged: ["already there", "will be left, being there already"],
  stale: ["older than the stored one", "will be left, being older than the stored one"],
  suppressed: ["taken down before", "will be refused, being taken down"],
  expired: ["too old to keep", "will be refused, being too old to keep"],
};

export class Batches {
  results = []; // one for each article so far
  pending = 0; // how many were sent and have had no answer

  /** `options` are those of the request, and `recordOf` makes an article's record. */
  constructor(collection, articles, options, recordOf) {
    Object.assign(this, { collection, articles, options, recordOf });
    this.earlier = earlierSharers(articles);
  }

  get left() {
    return this.articles.length - this.results.length;
  }

  /** Sending again is safe, so after a failure this starts at the first article without an answer. */
  async sendNext(how) {
    const { again, batch } = batchFrom(this.articles, this.results.length, this.earlier);
    const articles = [...again, ...batch].map(this.recordOf);
    const body = { articles, make_ids: true, from_file: true, ...this.options };
    this.pending = batch.length;
    const reply = await this.collection.send("POST", ["articles"], body, { isPatient: true, ...how });
    this.results.push(...reply.results.slice(again.length));
    this.pending = 0;
  }

  /** Such as "3 new", or after a dry run "3 will be added". */
  tally() {
    const byStatus = Object.groupBy(this.results, ({ status }) => status);
    return Object.entries(STATUSES)
      .filter(([status]) => byStatus[status])
      .map(
        ([status, said]) =>
          `${byStatus[status].length.toLocaleString("en")} ${said[this.options.dry_run ? 1 : 0]}`,
      );
  }
}

/** For each row, the places of the last rows before it with its id or URL. */
function earlierSharers(articles) {
  const latest = new Map();
  return articles.map(({ id, url }, place) =>
    [...new Set([id, url].filter(Boolean))].flatMap((key) => {
      const before = latest.get(key) ?? [];
      latest.set(key, [...before, place].slice(-SHARERS));
      return before;
    }),
  );
}

/** Only beside those rows can the server tell a shared link from an edit, so they are sent `again`. */
function batchFrom(articles, start, earlier) {
  const most = Math.min(BATCH, mostArticles());
  const places = new Set();
  let [end, chars] = [start, 0];
  for (; end < articles.length; end++) {
    const added = [...new Set([...earlier[end], end])].filter((place) => !places.has(place));
    for (const place of added) chars += articles[place].title.length + articles[place].text.length;
    if (end > start && (chars > BATCH_CHARS || places.size + added.length > most)) break;
    for (const place of added) places.add(place);
  }
  const again = [...places].filter((place) => place < start).sort((one, other) => one - other);
  const excess = Math.max(0, again.length + end - start - most);
  return { again: again.slice(excess).map((place) => articles[place]), batch: articles.slice(start, end) };
}
