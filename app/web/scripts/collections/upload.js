import { button, element, fill } from "../dom.js";
import { downloadButtons } from "../files/download.js";
import { failedRows, warningSummary } from "../files/problems.js";
import { asRecord } from "../files/reading.js";
import { mostArticles } from "../models.js";
import { Task } from "../task.js";
import { counted } from "../words.js";

const BATCH = 200;
const BATCH_CHARS = 500_000;
const STATUSES = {
  created: "new",
  updated: "updated",
  unchanged: "already there",
  stale: "older than the stored one",
  suppressed: "taken down before",
  expired: "too old to keep",
};

/** Sends a file's articles in small batches. It goes on while other views are read. */
export class Upload {
  node = element("section.card.stack.upload", { "aria-label": "Adding a file", hidden: "" });
  isRunning = false;
  #task = new Task();

  constructor(collection, onFinished) {
    this.onFinished = onFinished;
    this.collection = collection;
    addEventListener("beforeunload", (event) => this.isRunning && event.preventDefault());
  }

  cancel() {
    this.isRunning = false;
    this.#task.stop();
  }

  /** With `keepsStories`, each article's `story` is kept. */
  start(name, { articles, errors, warnings }, keepsStories = false) {
    const results = [];
    const bar = element("progress", { max: articles.length, value: 0, "aria-label": `Adding ${name}` });
    const count = element("span.quiet");
    const finish = () => {
      this.cancel();
      this.#report(name, { articles, errors, warnings }, results);
      this.onFinished();
    };
    const head = element(
      "div.spread",
      element("p", "Adding ", element("bdi", name), " ", count),
      button("Stop", finish, ".small"),
    );
    fill(this.node, head, bar, this.#task.error).hidden = false;
    this.isRunning = true;
    // Sending again is safe, so a retry carries on from the first article without an answer.
    this.#task.run("", async (signal) => {
      while (results.length < articles.length) {
        count.textContent = `${results.length.toLocaleString("en")} of ${articles.length.toLocaleString("en")}`;
        const records = batchFrom(articles, results.length).map((each) => ({
          ...asRecord(each),
          story: each.story,
        }));
        const body = { articles: records, make_ids: true, keep_stories: keepsStories };
        results.push(
          ...(await this.collection.send("POST", ["articles"], body, { signal, isPatient: true })).results,
        );
        bar.value = results.length;
      }
      finish();
    });
  }

  #report(name, { articles, errors, warnings }, results) {
    const answered = results.map((result, place) => ({ ...articles[place], result, error: result.error }));
    const failed = [...errors, ...answered.filter(({ error }) => error)];
    const byStatus = Object.groupBy(results, ({ status }) => status);
    const counts = Object.entries(STATUSES).map(
      ([status, label]) => byStatus[status] && `${byStatus[status].length.toLocaleString("en")} ${label}`,
    );
    const left = articles.length - results.length;
    const summary = element(
      "p",
      { role: "status" },
      element("strong", left ? "Stopped " : "Added ", element("bdi", name), ": "),
      counts.filter(Boolean).join(", ") || "nothing was stored",
      left ? `. Add the file again for the other ${counted(left, "article")}.` : ".",
    );
    const remarks = answered.flatMap(({ line, result }) =>
      (result.warnings ?? []).map((warning) => ({ ...warning, line })),
    );
    const rows = () =>
      [...errors, ...answered].sort((one, other) => one.position - other.position).map(outcomeRow);
    const close = button("Close", () => (this.node.hidden = true));
    const actions = element(
      "div.actions",
      downloadButtons(`${name.replace(/\..*/, "")}-added`, rows, ["csv"]),
      close,
    );
    fill(
      this.node,
      element("div.spread", summary, actions),
      failedRows(failed),
      warningSummary([...warnings, ...remarks]),
    );
  }
}

function batchFrom(articles, start) {
  let chars = 0;
  const hasRoom = ({ title, text }) => (chars += title.length + text.length) <= BATCH_CHARS;
  return articles
    .slice(start, start + Math.min(BATCH, mostArticles()))
    .filter((article, place) => hasRoom(article) || !place);
}

function outcomeRow({ line, title, error, result = {} }) {
  const { id, status = "failed", story, relation, copy_of, match, probability } = result;
  const row = { line, id, title, status, story, relation, copy_of, match, probability, error: error?.detail };
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, value ?? null]));
}
