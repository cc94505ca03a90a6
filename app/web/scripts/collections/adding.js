import { go } from "../address.js";
import { post } from "../api.js";
import { button, element, fill } from "../dom.js";
import { checkUsable, Columns } from "../files/columns.js";
import { dropzone } from "../files/drop.js";
import { failedRows } from "../files/problems.js";
import { asRecord, onlyFile, readFile, sampleFile } from "../files/reading.js";
import { otherLanguageOffer } from "../models.js";
import { origin } from "../stories/members.js";
import { Task } from "../task.js";
import { toast } from "../toast.js";
import { counted, headline } from "../words.js";

const SHOWN = 5;
const SAMPLED = 20;

/** Shows what a file holds before anything is stored, since a wrong column is hard to take back. */
export function addingTab(collection, upload) {
  const preview = element("div.stack");
  const task = new Task(preview);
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
    task.run("Reading…", async (signal) => {
      file = chosen();
      const onRows = (count) => (task.status.textContent = `Reading… ${counted(count, "row")} so far.`);
      const reading = await readFile(file, choices, signal, onRows).catch((error) => {
        if (!signal.aborted && error.isInputs) columns.show(file.name, choices, null);
        throw error;
      });
      columns.show(file.name, choices, reading);
      checkUsable(reading, file.name);
      const advice = await languageAdvice(reading.articles, signal);
      const row = (article) =>
        element("li", element("p", { dir: "auto" }, headline(article)), element("p.about", origin(article)));
      const start = button(
        `Add ${counted(reading.articles.length, "article")}`,
        () => add(reading),
        ".primary",
      );
      const card = element(
        "div.card.stack",
        element("div.spread", element("h3", "The first articles"), start),
        element("ul.plain", reading.articles.slice(0, SHOWN).map(row)),
      );
      fill(preview, advice, failedRows(reading.errors), card);
      return `Read ${counted(reading.articles.length + reading.errors.length, "row")} from ${file.name}.`;
    });
  }

  // The model can only be changed while the collection is empty, so this is the moment to ask.
  async function languageAdvice(articles, signal) {
    const step = Math.ceil(articles.length / SAMPLED);
    const sampled = articles
      .filter((_, place) => place % step === 0)
      .map((each) => asRecord({ ...each, id: null, guid: null }));
    const { warnings } = await post("dedup", { articles: sampled, model: collection.info.model }, { signal });
    const offer = otherLanguageOffer(warnings, (model) =>
      task.run("", async (signal) => {
        await collection.configure({ model }, signal);
        offer.remove();
        return `The collection now uses ${model}.`;
      }),
    );
    if (!offer || !(await collection.load(signal)).articles) return offer;
    offer.lastChild.replaceWith(
      element(
        "p",
        "Make a collection with the model world, or run ",
        element("code", "samestory reindex"),
        ".",
      ),
    );
    return offer;
  }

  function add(reading) {
    if (upload.isRunning) return toast("Another file is still being added. Wait for it, or stop it.");
    upload.start(file.name, reading);
    fill(preview);
    task.stop();
    columns.node.hidden = true;
    go(collection.link());
    upload.node.querySelector("button").focus();
  }

  return { node, takeFiles };
}
