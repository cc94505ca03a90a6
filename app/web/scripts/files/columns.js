import { element, field, fill, select } from "../dom.js";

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
  #form = element("form.card.fields");
  node = element("details.columns-taken", { hidden: "" }, this.#summary, this.#form);

  /** `onChange(choices)` gets the parameters of `POST /files`. */
  constructor(onChange) {
    this.#form.onchange = () => onChange(Object.fromEntries(new FormData(this.#form)));
  }

  /** Without a reading, the file could not be read, and only dates and the encoding can be chosen. */
  show(name, choices, reading) {
    const { columns = {}, ignored_columns: ignored = [] } = reading ?? {};
    const names = [
      ...new Set([...Object.values(columns), ...ignored, ...Object.keys(FIELDS).map((key) => choices[key])]),
    ];
    const choose = ([key, label]) => {
      const automatic = choices[key] ? "Automatic" : (columns[key] ?? "None found");
      const others = names.filter((each) => each && (choices[key] || each !== columns[key]));
      return field(
        label,
        select(key, [["", automatic], ...others.map((each) => [each, each])], choices[key]),
      );
    };
    const focused = this.#form.contains(document.activeElement) && document.activeElement.name;
    fill(
      this.#form,
      names.some(Boolean) && Object.entries(FIELDS).map(choose),
      field("Order of dates", select("day_first", ORDERS, choices.day_first)),
      field("Encoding", select("encoding", ENCODINGS, choices.encoding)),
    );
    if (focused) this.#form.elements[focused]?.focus();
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
    if (!reading?.articles.length) this.node.open = true;
  }
}

export function checkUsable(reading, name) {
  if (reading.articles.length) return;
  const hasWords = reading.columns.title || reading.columns.text;
  const cause = hasWords
    ? reading.errors[0].error.detail
    : "choose below which column has the headline or the text";
  throw Object.assign(new Error(`${name} has no usable article; ${cause}`), { isInputs: true });
}
