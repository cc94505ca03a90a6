// The rows that `samestory dedup` writes: the file's own, in its order, each with its outcome.

import { action, element } from "../dom.js";

const ADDED = [
  "story",
  "relation",
  "representative",
  "copy_of",
  "match",
  "probability",
  "development",
  "repeats",
];
const FORMULA = /^'*[=+\-@\t\r\n]/;

/** After a search, `isFound(member)` gives the column `found`. */
export function outcomeRows({ stories, failed }, file, isFound) {
  const outcome = (values) => Object.fromEntries(ADDED.map((name) => [name, values[name] ?? null]));
  const rows = [];
  for (const members of stories) {
    const names = new Map(members.map(({ id, name }) => [id, name]));
    for (const member of members) {
      const others = ["copy_of", "match", "repeats"].map((name) => [name, names.get(member[name])]);
      const values = { ...member, representative: members[0].name, ...Object.fromEntries(others) };
      rows[member.position] = joined(member.record, {
        ...outcome(values),
        ...(isFound && { found: isFound(member) }),
      });
    }
  }
  for (const { position, record, line, error } of failed) {
    rows[position] = joined(record, { ...outcome({}), error: { ...error, line, file } });
  }
  return rows.filter(Boolean);
}

/** A column of the user's that has one of our names is kept, with `input_` before it. */
function joined(record, outcome) {
  const aside = (name) => (Object.hasOwn(record, name) ? aside(`input_${name}`) : name);
  const own = Object.entries(record).map(([name, value]) => [
    name === "error" || Object.hasOwn(outcome, name) ? aside(name) : name,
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
export function downloadButtons(name, rows, formats = ["csv", "jsonl"], style = "") {
  const kinds = { csv: ["CSV", asCsv, "text/csv"], jsonl: ["JSON Lines", asJsonLines, "application/jsonl"] };
  return formats.map((suffix) => {
    const [label, write, type] = kinds[suffix];
    return action(
      `Download ${label}`,
      async () => {
        const content = await rows();
        if (!content) return;
        const href = URL.createObjectURL(new Blob([write(content)], { type }));
        element("a", { href, download: `${name}.${suffix}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      },
      style,
    );
  });
}
