import { element, pagedList } from "../dom.js";
import { counted, sentence, shortened } from "../words.js";

const FIRST_SHOWN = 5;
const LINES_NAMED = 8;
// These describe the articles, and ask nothing of the file's owner.
const ROUTINE = ["title_only", "short_text", "only_boilerplate", "only_link", "template"];

/** Each is `{line, record, error}`. The start of the row goes with it, since JSON may be all on one line. */
export function failedRows(rows) {
  if (!rows.length) return null;
  const render = ({ line, record, error }) => {
    const cells = Object.values(record ?? {}).filter((cell) => cell && typeof cell === "string");
    const start = cells.length > 0 && element("bdi.row", shortened(cells.join(" · "), 80));
    return element("li", sentence(`line ${line}: ${error.detail}`), " ", start);
  };
  const ordered = rows.toSorted((one, other) => one.position - other.position);
  const summary = element("summary", `${counted(rows.length, "row")} could not be used`);
  return element("details.notice", { open: "" }, summary, pagedList("ul", ordered, render, FIRST_SHOWN));
}

/** Each is `{line, code, message}`. One that many rows have is said once. */
export function warningSummary(warnings) {
  if (!warnings.length) return null;
  const items = [...Map.groupBy(warnings, ({ message }) => message)].map(([message, group]) => {
    const lines = [...new Set(group.map(({ line }) => line))]
      .filter(Boolean)
      .sort((one, other) => one - other);
    const named = `${lines.length > 1 ? "lines" : "line"} ${lines.slice(0, LINES_NAMED).join(", ")}`;
    const where =
      lines.length > 0 &&
      ` ${counted(group.length, "row")}: ${named}${lines.length > LINES_NAMED ? ", …" : ""}`;
    return element("li", sentence(message), element("span.row", where));
  });
  const isTelling = warnings.some(({ code }) => !ROUTINE.includes(code));
  const summary = element("summary", counted(items.length, "warning"));
  return element(
    isTelling ? "details.notice" : "details.notice.mild",
    { open: isTelling ? "" : null },
    summary,
    element("ul", items),
  );
}
