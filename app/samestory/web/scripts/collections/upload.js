import { button, element, fill } from "../dom.js";
import { downloadButtons } from "../files/download.js";
import { failedRows, warningSummary } from "../files/problems.js";
import { asRecord } from "../files/reading.js";
import { browserMemory } from "../memory.js";
import { Task } from "../task.js";
import { counted } from "../words.js";
import { Batches } from "./batches.js";

/** Adds a file to a collection, and tells how far it has come. It goes on while other views are read. */
export class Upload {
  node = element("section.card.stack.upload", { "aria-label": "Adding a file", hidden: "" });
  isRunning = false;
  #task = new Task();
  #memory; // where an unfinished file is noted, in case the tab is closed

  constructor(collection, onFinished) {
    Object.assign(this, { collection, onFinished });
    this.#memory = `unfinished-${collection.name}`;
    addEventListener("beforeunload", (event) => this.isRunning && event.preventDefault());
    const unfinished = browserMemory.get(this.#memory);
    if (unfinished) this.#remind(unfinished);
  }

  /** Leaves no trace, as when the collection is gone. */
  cancel() {
    this.isRunning = false;
    this.#task.stop();
    browserMemory.set(this.#memory, null);
    this.node.hidden = true;
  }

  /** `options` are those of the request, such as `keep_stories` and `replace`. */
  start(name, reading, options, recordOf = asRecord) {
    this.#run({ name, reading, batches: new Batches(this.collection, reading.articles, options, recordOf) });
  }

  #run(job) {
    const { name, batches } = job;
    const total = batches.articles.length;
    const bar = element("progress", { max: total, value: 0, "aria-label": `Adding ${name}` });
    const count = element("span.quiet");
    let isWanted = true;
    // The server goes on with a batch that it has, so only its answer gives the true count.
    const stop = button(
      "Stop",
      ({ detail: clicks }) => {
        if ((!isWanted && clicks < 2) || !this.#task.error.hidden) return this.#finish(job);
        isWanted = false;
        stop.textContent = "Stop without waiting";
        count.textContent = "is stopping after this batch";
      },
      ".small",
    );
    const head = element("div.spread", element("p", "Adding ", element("bdi", name), " ", count), stop);
    fill(this.node, head, bar, this.#task.error).hidden = false;
    this.isRunning = true;
    this.#task.run("", async (signal) => {
      while (batches.left && isWanted) {
        const done = (bar.value = batches.results.length);
        count.textContent = `${done.toLocaleString("en")} of ${total.toLocaleString("en")}`;
        browserMemory.set(this.#memory, { name, done, total });
        await batches.sendNext({ signal, isWanted: () => isWanted }).catch((error) => {
          if (isWanted || signal.aborted) throw error;
        });
      }
      this.#finish(job);
    });
  }

  #finish(job) {
    const [{ name, batches }, hadFocus] = [job, this.node.contains(document.activeElement)];
    this.cancel();
    if (batches.left)
      browserMemory.set(this.#memory, { name, done: batches.results.length, total: batches.articles.length });
    this.#report(job);
    if (hadFocus) this.node.querySelector("button").focus({ preventScroll: true });
    this.onFinished();
  }

  #report(job) {
    const { name, batches, reading } = job;
    const { articles, errors, warnings } = reading;
    const answered = batches.results.map((result, place) => ({
      ...articles[place],
      result,
      error: result.error,
    }));
    const failed = [...errors, ...answered.filter(({ error }) => error)];
    const unsent = batches.left - batches.pending;
    const outcome = [
      ...batches.tally(),
      batches.pending && `${batches.pending.toLocaleString("en")} sent without an answer, and perhaps stored`,
      unsent && `${unsent.toLocaleString("en")} not added`,
    ];
    const summary = element(
      "p",
      { role: "status" },
      element("strong", batches.left ? "Stopped " : "Added ", element("bdi", name), ": "),
      `${outcome.filter(Boolean).join(", ") || "nothing was stored"}.`,
      batches.left && " The collection has only a part of the file.",
    );
    const remarks = answered.flatMap(({ line, result }) =>
      (result.warnings ?? []).map((warning) => ({ ...warning, line })),
    );
    const rows = () =>
      [...errors, ...answered].sort((one, other) => one.position - other.position).map(outcomeRow);
    const actions = element(
      "div.actions",
      batches.left && button("Add the rest", () => this.#run(job), ".primary"),
      downloadButtons(`${name.replace(/\..*/, "")}-added`, rows, ["csv"]),
      button("Close", () => this.cancel()),
    );
    const parts = [
      element("div.spread", summary, actions),
      failedRows(failed),
      warningSummary([...warnings, ...remarks]),
    ];
    fill(this.node, parts).hidden = false;
  }

  #remind({ name, done, total }) {
    const said = ` did not finish: ${done.toLocaleString("en")} of its ${counted(total, "article")} are known to be stored.`;
    const reminder = element("p", element("strong", "Adding ", element("bdi", name)), said);
    fill(
      this.node,
      element(
        "div.spread",
        reminder,
        button("Close", () => this.cancel()),
      ),
    ).hidden = false;
  }
}

function outcomeRow({ line, title, error, result = {} }) {
  const { id, status = "failed", story, development, relation, copy_of, match, probability } = result;
  const row = {
    line,
    id,
    title,
    status,
    story,
    development,
    relation,
    copy_of,
    match,
    probability,
    error: error?.detail,
  };
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, value ?? null]));
}
