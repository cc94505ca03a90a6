import { go, linkWith } from "../address.js";
import { element, field, fill, form, select } from "../dom.js";
import { inputError } from "../task.js";
import { DAY, HOUR, languageName } from "../words.js";

const TYPING_MILLISECONDS = 250;
const HOURS = { "1h": 1, "6h": 6, "24h": 24, "7d": 168 };
export const RANGES = {
  "": "Any time",
  "1h": "Last hour",
  "6h": "Last 6 hours",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  days: "Chosen days",
};
const SIZES = { "": "Any", 2: "2 or more", 5: "5 or more", 20: "20 or more" };
export const FILTERS = ["q", "range", "from", "to", "sort", "source", "language", "min"];

/** An address's filters as the API takes them. Throws if they make no sense. */
export function wanted({ q, range, from, to, sort, source = "", language, min }) {
  const [since, until] = timesOf({ range, from, to });
  if (since && until && since >= until) throw inputError("the day in `From` is after the day in `To`");
  return {
    q: q?.trim(),
    since,
    until,
    source: source.trim() && `*${source.trim()}*`,
    language,
    min_size: min,
    sort: sort !== "rising" || since ? sort : "",
  };
}

function timesOf({ range, from, to }) {
  const [start, end] =
    range === "days" ? [Date.parse(from), Date.parse(to) + DAY] : [Date.now() - HOURS[range] * HOUR];
  return [start, end].map((time) => (Number.isFinite(time) ? new Date(time).toISOString() : ""));
}

/** The form only writes to the address, and follows it. */
export class Filters {
  #sources = element("datalist", { id: `sources-${Math.random().toString(36).slice(2)}` });
  #active = element("ul.chips.active", { "aria-label": "Filters in use" });
  #written = null; // what the form last put in the address

  /** A file's articles need have no dates or languages, so it has no `ranges` and is not filtered by those. */
  constructor({ sorts, ranges }) {
    const input = (name, type, more) => element("input", { name, type, autocomplete: "off", ...more });
    const search = {
      placeholder: "Search the articles",
      "aria-label": "Search the articles",
      dir: "auto",
      maxlength: 500,
    };
    const source = { placeholder: "Any", dir: "auto", maxlength: 200, list: this.#sources.id };
    this.more = element(
      "div.more-filters",
      ranges && [field("From (UTC)", input("from", "date")), field("To", input("to", "date"))],
      field("Order", select("sort", sorts)),
      field("Source", input("source", "search", source)),
      ranges && field("Language", select("language", { "": "Any" })),
      field("Articles", select("min", SIZES)),
    );
    const unfold = () => (toggle.ariaExpanded = toggle.ariaExpanded !== "true");
    const toggle = element(
      "button.unfold",
      { type: "button", "aria-expanded": false, onclick: unfold },
      "Filters",
    );
    this.node = form(
      "form.filters",
      () => this.#write(),
      { role: "search" },
      input("q", "search", search),
      ranges && field("Time", select("range", ranges)),
      toggle,
      this.more,
      this.#active,
      this.#sources,
    );
    let timer;
    this.node.addEventListener("input", ({ target }) => {
      clearTimeout(timer);
      if (target.value === "days" && target.name === "range") toggle.ariaExpanded = true;
      if (target.matches("select")) this.#write();
      else timer = setTimeout(() => this.node.checkVisibility() && this.#write(), TYPING_MILLISECONDS);
    });
  }

  show(query) {
    const { elements } = this.node;
    this.offerLanguages([query.language]);
    for (const name of FILTERS) {
      // What is being typed is ahead of the address, and stays unless the address came from elsewhere.
      const isTyping =
        elements[name] === document.activeElement && this.#written?.[name] === (query[name] ?? "");
      if (elements[name] && !isTyping) elements[name].value = query[name] ?? "";
    }
    if (elements.range) {
      for (const day of [elements.from, elements.to]) day.parentElement.hidden = query.range !== "days";
      elements.sort.querySelector("[value=rising]")?.toggleAttribute("disabled", !timesOf(query)[0]);
    }
    const inUse = [...this.more.querySelectorAll(".field:not([hidden]) > [name]")].filter(
      ({ value }) => value,
    );
    fill(this.#active, inUse.map(chipOf));
  }

  offerLanguages(codes) {
    const choice = this.node.elements.language;
    if (choice) addOptions(choice, codes, languageName);
  }

  offerSources(names) {
    addOptions(this.#sources, names, (name) => name);
  }

  #write() {
    this.#written = Object.fromEntries(new FormData(this.node));
    const isTyped = document.activeElement.matches("input");
    go(linkWith({ ...this.#written, story: "", development: "", article: "" }), { replace: isTyped });
  }
}

// Where the filters are folded away, each that is in use still shows, and can be removed.
function chipOf({ name, value, selectedOptions, previousSibling: label }) {
  const said = `${label.textContent}: ${selectedOptions?.[0].text ?? value}`;
  const content = [element("span.unseen", "Remove "), element("bdi", said), " ×"];
  return element("li", element("a", { href: linkWith({ [name]: "" }) }, content));
}

function addOptions(list, values, label) {
  const present = new Set(Array.from(list.options, (option) => option.value));
  for (const value of new Set(values))
    if (value && !present.has(value)) list.append(new Option(label(value), value));
}
