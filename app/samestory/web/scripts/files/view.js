import { address, go, linkTo } from "../address.js";
import { keepAsCollection } from "../collections/dialogs/keeping.js";
import { action, button, element, fill, form, reveal } from "../dom.js";
import { inPercent, otherLanguageOffer, scoringFields, scoringHelp, scoringOf, setModel } from "../models.js";
import { Board } from "../stories/board.js";
import { STORIES } from "../stories/listing.js";
import { inputError, Task } from "../task.js";
import { counted } from "../words.js";
import { Columns } from "./columns.js";
import { downloadButtons, outcomeRows } from "./download.js";
import { dropzone } from "./drop.js";
import { group } from "./grouping.js";
import { failedRows, warningSummary } from "./problems.js";
import { onlyFile, sampleFile } from "./reading.js";
import { forget, recall, remember } from "./shelf.js";
import { fileSource } from "./source.js";

const result = element("div.result.stack", { id: "stories-result" });
const task = new Task(result);
const columns = new Columns((choices) => regroup({ choices }));
const options = form(
  "form.actions",
  regroup,
  { onchange: () => options.requestSubmit() },
  scoringFields({ method: "fast" }),
);
const node = element("section.stack.file-view");
let tried = null; // the latest `{file, choices}`, which may have failed
let shown = null; // `{key, file, board}`

export function fileView() {
  fill(
    node,
    element("h2", "Which stories are in this feed?"),
    dropzone(
      takeFiles,
      "The server stores nothing.",
      button("Try a fictional feed", () => takeFiles([sampleFile()])),
    ),
    element("div.spread", task.status, options),
    task.error,
    columns.node,
    result,
    scoringHelp(),
  );
  return { node, show, hide: () => shown?.board.hide(), takeFiles };
}

function takeFiles(files) {
  if (address().path[0] !== "stories") go(linkTo(["stories"], { file: shown?.key }));
  task.run(`Grouping ${files[0].name}…`, async (signal) => {
    const file = onlyFile(files);
    // A copy, since the file on disk may change or go before it is read again.
    tried = { file: new File([await file.arrayBuffer()], file.name), choices: {} };
    columns.node.hidden = true;
    return readAndGroup(signal);
  });
}

function regroup(changes) {
  if (!tried) return;
  tried = { ...tried, ...changes };
  task.run(`Grouping ${tried.file.name}…`, readAndGroup);
}

async function readAndGroup(signal) {
  const { file, choices } = tried;
  const reading = await columns.read(file, choices, signal);
  const grouped = await group(reading, scoringOf(options), signal);
  const kept = { file, choices, grouped, layout: columns.layout };
  const key = await remember(kept);
  if (signal.aborted) return;
  present(key, kept);
  if (location.hash === linkTo(["stories"], { file: key })) show(address());
  else if (address().path[0] === "stories") go(linkTo(["stories"], { file: key }));
  reveal(result);
  return `Read ${counted(reading.articles.length + reading.errors.length, "row")}, and grouped them by the model ${grouped.model}.`;
}

function show({ query }) {
  if (!query.file && shown) return go(linkTo(["stories"], { file: shown.key }), { replace: true });
  if (!query.file) return;
  if (query.file === shown?.key) return shown.board.show(query);
  // A file that was grouped while another view was open is newer than this address.
  if (shown && !shown.board.query) return go(linkTo(["stories"], { file: shown.key }), { replace: true });
  task.run("", async () => {
    const kept = await recall(query.file);
    if (!kept)
      throw inputError(
        "this browser does not have that file; choose it again, or ask its owner to keep it as a collection",
      );
    restore(kept);
    present(query.file, kept);
    shown.board.show(query);
  });
}

function restore({ file, choices, grouped, layout = {} }) {
  const { model, method, threshold } = grouped.scoring;
  tried = { file, choices };
  columns.show(file.name, choices, layout);
  setModel(options.elements.model, model);
  options.elements.method.value = method;
  options.elements.threshold.value = inPercent(threshold);
}

function present(key, { file, grouped }) {
  const { stories, failed, warnings } = grouped;
  const members = stories.flat();
  const copies = members.filter(({ copy_of }) => copy_of !== null).length;
  const offer = otherLanguageOffer(warnings, (name) => (setModel(options.elements.model, name), regroup()));
  const stem = file.name.replace(/\..*/, "");
  shown?.board.hide();
  const source = fileSource(grouped);
  const board = new Board(source, {
    ...STORIES,
    link: (query) => linkTo(["stories"], { ...query, file: key }),
  });
  shown = { key, file, board };
  const heading = `${counted(stories.length, "story", "stories")} in ${counted(members.length, "article")}`;
  node.classList.add("has-result");
  fill(
    result,
    offer,
    failedRows(failed),
    warningSummary(warnings.filter(({ code }) => !offer || code !== "not_english")),
    element(
      "div.spread.summary",
      element(
        "h3",
        heading,
        element(
          "span.quiet",
          copies && ` with ${counted(copies, "copy", "copies")},`,
          " from ",
          element("bdi", file.name),
        ),
      ),
      element(
        "div.actions",
        downloadButtons(`${stem}-stories`, () =>
          listedRows(grouped, file, source, STORIES.asked(board.query)),
        ),
        button("Keep as a collection…", () => keepAsCollection(stem, grouped)),
        action("Forget", close),
      ),
    ),
    shown.board.node,
  );
}

/** The rows of the stories that the list shows. Those that failed are in no story, so a filter leaves them out. */
function listedRows(grouped, file, source, asked) {
  const isSearch = asked.q || asked.source;
  if (!isSearch && !asked.min_size) return outcomeRows(grouped, file.name);
  const stories = source.listed(asked).map(({ members }) => members);
  return outcomeRows({ stories, failed: [] }, file.name, isSearch && source.isWanted(asked));
}

async function close() {
  task.stop();
  await forget(shown.file);
  tried = shown = null;
  fill(result);
  columns.node.hidden = true;
  node.classList.remove("has-result");
  go(linkTo(["stories"]), { replace: true });
  node.querySelector("button").focus();
}
