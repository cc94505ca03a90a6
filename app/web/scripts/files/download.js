// The rows that `samestory dedup` writes: the file's own, in its order, each with its outcome.

import { button, element } from "../dom.js";

const OUTCOME = ["story", "relation", "representative"];
// A user's column of one of these names keeps it, and ours gets a prefix.
const YIELDING = ["copy_of", "match", "probability"];
const FORMULA = /^'*[=+\-@\t\r\n]/;

export function outcomeRows({ stories, failed }, file) {
  const used = new Set([...stories.flat(), ...failed].flatMap(({ record }) => Object.keys(record)));
  const free = (name) => (used.has(name) ? free(`samestory_${name}`) : name);
  const columns = [...OUTCOME, ...YIELDING.map(free)];
  const outcome = (values) => Object.fromEntries(columns.map((name, place) => [name, values[place] ?? null]));
  const rows = [];
  for (const members of stories) {
    const names = new Map(members.map(({ id, name }) => [id, name]));
    for (const { position, record, story, relation, copy_of, match, probability } of members) {
      const values = [story, relation, members[0].name, names.get(copy_of), names.get(match), probability];
      rows[position] = joined(record, outcome(values));
    }
  }
  for (const { position, record, line, error } of failed) {
    rows[position] = joined(record, { ...outcome([]), error: { ...error, line, file } });
  }
  return rows;
}

function joined(record, outcome) {
  const aside = (name) => (Object.hasOwn(record, name) ? aside(`input_${name}`) : name);
  const own = Object.entries(record).map(([name, value]) => [
    Object.hasOwn(outcome, name) ? aside(name) : name,
    value,
  ]);
  return { ...Object.fromEntries(own), ...outcome };
}

const asJsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** With a byte-order mark, or Excel would misread every accent. */
function asCsv(rows) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [
    columns,
    ...rows.map((row) => columns.map((name) => (Object.hasOwn(row, name) ? row[name] : null))),
  ];
  return `\ufeff${lines.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("")}`;
}

// An apostrophe keeps a spreadsheet from running a text as a formula.
function cell(value) {
  if (value === null || typeof value === "number") return value ?? "";
  const text = typeof value === "string" ? value.replace(FORMULA, "'$&") : JSON.stringify(value);
  return `"${text.replaceAll('"', '""')}"`;
}

/** `rows()` may be slow, and gives null if it failed. */
export function downloadButtons(name, rows, formats = ["csv", "jsonl"]) {
  const kinds = { csv: ["CSV", asCsv, "text/csv"], jsonl: ["JSON Lines", asJsonLines, "application/jsonl"] };
  return formats.map((suffix) => {
    const [label, write, type] = kinds[suffix];
    return button(`Download ${label}`, async () => {
      const content = await rows();
      if (!content) return;
      const href = URL.createObjectURL(new Blob([write(content)], { type }));
      element("a", { href, download: `${name}.${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  });
}
