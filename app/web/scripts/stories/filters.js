import { go, linkWith } from "../address.js";
import { element, field, form, select } from "../dom.js";
import { DAY, HOUR, languageName } from "../words.js";

const TYPING_MILLISECONDS = 250;
const HOURS = { "1h": 1, "6h": 6, "24h": 24, "7d": 168 };
const RANGES = {
  "": "Any time",
  "1h": "Last hour",
  "6h": "Last 6 hours",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  days: "Chosen days",
};
const SORTS = { "": "Most articles", sources: "Most sources", originals: "Most originals", latest: "Latest" };
const SIZES = { "": "Any", 2: "2 or more", 5: "5 or more", 20: "20 or more" };
export const FILTERS = ["q", "range", "from", "to", "sort", "source", "language", "min"];

/** An address's filters as the API takes them. */
export function wanted({ q, range, from, to, sort, source, language, min }) {
  const [start, end] =
    range === "days" ? [Date.parse(from), Date.parse(to) + DAY] : [Date.now() - HOURS[range] * HOUR];
  const [since, until] = [start, end].map((time) =>
    Number.isFinite(time) ? new Date(time).toISOString() : "",
  );
  return {
    q,
    since,
    until,
    source,
    language,
    min_size: min,
    sort: sort && (sort !== "rising" || since) ? sort : "size",
  };
}

/** The form only writes to the address, and follows it. */
export class Filters {
  #sources = element("datalist", { id: `sources-${Math.random().toString(36).slice(2)}` });
  #written = null; // what the form last put in the address

  /** A file's articles need have no dates or languages, so only a collection is filtered by those. */
  constructor(isCollection) {
    const input = (name, type, more) => element("input", { name, type, autocomplete: "off", ...more });
    const search = {
      placeholder: "Search the articles",
      "aria-label": "Search the articles",
      dir: "auto",
      maxlength: 500,
    };
    this.more = element(
      "div.more-filters",
      isCollection && [field("From (UTC)", input("from", "date")), field("To", input("to", "date"))],
      field("Order", select("sort", isCollection ? { ...SORTS, rising: "Rising" } : SORTS)),
      field("Source", input("source", "search", { placeholder: "Any", dir: "auto", list: this.#sources.id })),
      isCollection && field("Language", select("language", { "": "Any" })),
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
      isCollection && field("Time", select("range", RANGES)),
      toggle,
      this.more,
      this.#sources,
    );
    let timer;
    this.node.addEventListener("input", ({ target }) => {
      clearTimeout(timer);
      if (target.matches("select")) this.#write();
      else timer = setTimeout(() => this.node.checkVisibility() && this.#write(), TYPING_MILLISECONDS);
    });
  }

  show(query) {
    const { elements } = this.node;
    this.offerLanguages([query.language]);
    for (const name of FILTERS) {
      const isTyping =
        elements[name] === document.activeElement && this.#written?.[name] === (query[name] ?? "");
      if (elements[name] && !isTyping) elements[name].value = query[name] ?? "";
    }
    if (!elements.range) return;
    for (const day of [elements.from, elements.to]) day.parentElement.hidden = query.range !== "days";
    if (query.range === "days") this.node.querySelector(".unfold").ariaExpanded = true;
    elements.sort.querySelector("[value=rising]").disabled = !wanted(query).since;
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
    go(linkWith({ ...this.#written, story: "", article: "" }), { replace: isTyped });
  }
}

function addOptions(list, values, label) {
  const present = new Set(Array.from(list.options, (option) => option.value));
  for (const value of new Set(values))
    if (value && !present.has(value)) list.append(new Option(label(value), value));
}
