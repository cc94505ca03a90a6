import { element, field, fill, reveal, select } from "../dom.js";
import { inputError } from "../task.js";
import { shortened } from "../words.js";
import { readFile } from "./reading.js";

const SAMPLES = 3;
const SAMPLED_ROWS = 50;
const FIELDS = { title: "Headline", text: "Text", published: "Date", source: "Source", url: "URL", id: "Id" };
const ORDERS = { "": "Detected", true: "Day first", false: "Month first" };
const ENCODINGS = {
  "": "Detected",
  "utf-8": "UTF-8",
  cp1252: "Western",
  cp1250: "Central European",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
};

/** Which column of a file was taken for what, and the means to change that. */
export class Columns {
  #summary = element("summary");
  #form = element("form.fields");
  #samples = element("dl.facts.samples", { tabindex: 0 });
  node = element(
    "details.columns-taken",
    { hidden: "" },
    this.#summary,
    element("div.card.stack", this.#form, this.#samples),
  );

  /** `onChange(choices)` gets the parameters of `POST /files`. */
  constructor(onChange) {
    this.#form.onchange = () => onChange(Object.fromEntries(new FormData(this.#form)));
  }

  /** Reads the file and shows how. Throws if it has no usable article. */
  async read(file, choices, signal, onRows) {
    const reading = await readFile(file, choices, signal, onRows).catch((error) => {
      if (!signal.aborted && error.isInputs)
        this.show(file.name, choices, this.node.hidden ? {} : this.layout, true);
      throw error;
    });
    const { columns, articles, errors } = reading;
    const lacksHeadline = !columns.title && reading.ignored_columns.length > 0;
    this.show(file.name, choices, layoutOf(reading), !articles.length || lacksHeadline);
    if (articles.length) return reading;
    if (columns.title || columns.text)
      throw inputError(`${file.name} has no usable article; ${errors[0].error.detail}`);
    throw inputError(`choose below which column of ${file.name} has the headline or the text`);
  }

  show(name, choices, layout, needsChoice = false) {
    const { columns = {}, ignored = [], samples = {} } = (this.layout = layout);
    const names = [...new Set([...Object.keys(samples), ...Object.values(columns), ...ignored])];
    const choose = ([key, label]) => {
      const automatic = choices[key] ? "Automatic" : (columns[key] ?? "None found");
      const others = names.filter((each) => choices[key] || each !== columns[key]);
      return field(
        label,
        select(key, [["", automatic], ...others.map((each) => [each, each])], choices[key]),
      );
    };
    const focused = this.#form.contains(document.activeElement) && document.activeElement.name;
    fill(
      this.#form,
      names.length > 0 && Object.entries(FIELDS).map(choose),
      field("Order of dates", select("day_first", ORDERS, choices.day_first)),
      field("Encoding", select("encoding", ENCODINGS, choices.encoding)),
    );
    if (focused) this.#form.elements[focused]?.focus();
    const sample = ([column, values]) => [
      element("dt", element("bdi", column)),
      element(
        "dd",
        values.map((value, place) => [place > 0 && " · ", element("bdi", value)]),
      ),
    ];
    fill(this.#samples, Object.entries(samples).map(sample)).hidden = !Object.keys(samples).length;
    const taken = Object.entries(columns).map(
      ([key, column]) => `${(FIELDS[key] ?? key).toLowerCase()} from “${column}”`,
    );
    const unread = ignored.length > 0 && `not read: ${ignored.map((column) => `“${column}”`).join(", ")}`;
    const said = [taken.join(", "), unread].filter(Boolean).join("; ");
    fill(
      this.#summary,
      element("strong", "How ", element("bdi", name), " is read"),
      element("span.quiet", said && ` ${said}`),
    );
    this.node.hidden = false;
    if (!needsChoice) return;
    this.node.open = true;
    reveal(this.node);
  }
}

function layoutOf({ columns, ignored_columns: ignored, articles, errors }) {
  const cells = [...articles.slice(0, SAMPLED_ROWS), ...errors.slice(0, SAMPLED_ROWS)]
    .flatMap(({ record }) => Object.entries(record))
    .filter(([, value]) => value !== null && value !== "");
  const shown = ([, value]) => shortened(typeof value === "string" ? value : JSON.stringify(value), 60);
  const samples = Array.from(
    Map.groupBy(cells, ([column]) => column),
    ([column, own]) => [column, own.slice(0, SAMPLES).map(shown)],
  );
  return { columns, ignored, samples: Object.fromEntries(samples) };
}
