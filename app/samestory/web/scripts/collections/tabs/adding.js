import { go } from "../../address.js";
import { post } from "../../api.js";
import { button, element, field, fill, pagedList, select } from "../../dom.js";
import { Columns } from "../../files/columns.js";
import { dropzone } from "../../files/drop.js";
import { failedRows } from "../../files/problems.js";
import { asRecord, onlyFile, sampleFile } from "../../files/reading.js";
import { DEFAULT_MODEL, otherLanguageOffer } from "../../models.js";
import { plainRow } from "../../stories/member.js";
import { Task } from "../../task.js";
import { toast } from "../../toast.js";
import { counted } from "../../words.js";
import { Batches } from "../batches.js";

const SHOWN = 5;
const SAMPLED = 20;

/** Shows what a file holds and what it will do, since a wrong column or id is hard to take back. */
export function addingTab(collection, upload) {
  const [preview, forecast] = [element("div.stack"), element("div.stack")];
  const [task, trial] = [new Task(preview), new Task(forecast)];
  const columns = new Columns((choices) => read(() => file, choices));
  const sample = button("Try a fictional feed", () => takeFiles([sampleFile()]));
  const zone = dropzone(takeFiles, "You see what was read before it is added.", sample);
  const node = element("div.stack", zone, task.status, task.error, columns.node, preview);
  let file = null;

  function takeFiles(files) {
    columns.node.hidden = true;
    read(() => onlyFile(files), {});
  }

  function read(chosen, choices) {
    fill(preview);
    trial.stop();
    task.run("Reading…", async (signal) => {
      file = chosen();
      const onRows = (count) => (task.status.textContent = `Reading… ${counted(count, "row")} so far.`);
      const reading = await columns.read(file, choices, signal, onRows);
      await collection.feed.catchUp();
      const advice = await languageAdvice(reading.articles, signal);
      if (signal.aborted) return;
      fill(preview, advice, failedRows(reading.errors), cardOf(reading));
      return `Read ${counted(reading.articles.length + reading.errors.length, "row")} from ${file.name}.`;
    });
  }

  function cardOf(reading) {
    const taken = select("replace", { "": "Both are kept", true: "The row replaces it" });
    const options = () => ({ replace: Boolean(taken.value) });
    const start = button(
      `Add ${counted(reading.articles.length, "article")}`,
      () => add(reading, options()),
      ".primary",
    );
    taken.onchange = () => foresee(reading.articles, options());
    foresee(reading.articles, options());
    return element(
      "div.card.stack",
      element("div.spread", element("h3", "What will happen"), start),
      trial.status,
      trial.error,
      forecast,
      element("div.fields", field("If another article has a row's id", taken)),
      element("h3", "The first articles"),
      element("ul.plain", reading.articles.slice(0, SHOWN).map(plainRow)),
    );
  }

  function foresee(articles, options) {
    const batches = new Batches(collection, articles, { ...options, dry_run: true }, asRecord);
    fill(forecast);
    trial.run("Comparing it with what is stored…", async (signal) => {
      while (batches.left) await batches.sendNext({ signal });
      const those = (summary, test) => {
        const own = articles.filter((_, place) => test(batches.results[place]));
        const title = element("summary", `${summary} (${own.length.toLocaleString("en")})`);
        return own.length > 0 && element("details.notice", title, pagedList("ul", own, plainRow, SHOWN));
      };
      const isRenamed = ({ status, warnings }) =>
        status === "created" && warnings.some(({ code }) => code === "id_taken");
      const failures = batches.results.filter(({ error }) => error).length;
      fill(
        forecast,
        element(
          "ul",
          [...batches.tally(), failures && `${failures} will fail`].map(
            (said) => said && element("li", said),
          ),
        ),
        those("Rows that change a stored article", ({ status }) => status === "updated"),
        those("Rows whose id another article has, and that get a new one", isRenamed),
      );
    });
  }

  // The model can only be changed while the collection is empty, so this is the moment to ask.
  async function languageAdvice(articles, signal) {
    const { model, articles: stored } = collection.info;
    if (model === DEFAULT_MODEL) return null;
    const step = Math.ceil(articles.length / SAMPLED);
    const sampled = articles
      .filter((_, place) => place % step === 0)
      .map((each) => asRecord({ ...each, id: null, guid: null }));
    const { warnings } = await post("dedup", { articles: sampled, model }, { signal });
    const offer = otherLanguageOffer(warnings, (model) =>
      task.run("", async (signal) => {
        await collection.write("PUT", [], { model }, { signal });
        offer.remove();
        return `The collection now uses ${model}.`;
      }),
    );
    const remedy = [
      "Make a collection with the model auto, or run ",
      element("code", "samestory reindex"),
      ".",
    ];
    if (stored) offer?.lastChild.replaceWith(element("p", remedy));
    return offer;
  }

  function add(reading, options) {
    if (upload.isRunning) return toast("Another file is still being added. Wait for it, or stop it.");
    trial.stop();
    task.stop();
    upload.start(file.name, reading, options);
    fill(preview);
    columns.node.hidden = true;
    go(collection.link());
    upload.node.querySelector("button").focus();
  }

  return { node, takeFiles };
}
