import { knownColumns } from "./columns.js";

const SEPARATORS = [",", "\t", ";", "|"];
const HEADER_SEARCH_ROWS = 30;

/** CSV or TSV. The header is the early row with the most known names, so a title may stand above it. */
export function delimitedRecords(text) {
  text = text.replace(/^```\w*$/gm, ""); // the fence around data pasted from a chat
  let best = { known: 0 };
  for (const separator of SEPARATORS) {
    rows(text, separator, HEADER_SEARCH_ROWS).forEach(({ cells }, index) => {
      const known = knownColumns(cells);
      if (known > best.known) best = { known, separator, index };
    });
  }
  if (!best.known)
    throw new Error("no row names a known column; add a header with names such as title and text");
  const [header, ...body] = rows(text, best.separator).slice(best.index);
  const isRepeatedHeader = ({ cells }) => cells.every((cell, index) => cell === header.cells[index]);
  return body.filter((row) => !isRepeatedHeader(row)).map((row) => record(row, header.cells));
}

function record({ line, cells }, names) {
  const place = `line ${line}`;
  if (cells.slice(names.length).some((cell) => cell.trim())) {
    return { place, cause: `the row has ${cells.length} cells and the header has ${names.length}` };
  }
  const entries = names.map((name, index) => [name.trim() || `column ${index + 1}`, cells[index] ?? ""]);
  return { place, fields: Object.fromEntries(entries) };
}

function rows(text, separator, most = Infinity) {
  const found = [];
  let row = { line: 1, cells: [] };
  for (let position = 0, line = 1; position <= text.length && found.length < most;) {
    const [cell, end] = quotedCell(text, position, separator) ?? plainCell(text, position, separator);
    row.cells.push(cell);
    line += cell.split("\n").length - 1;
    position = end + 1;
    if (text[end] === separator) continue;
    if (row.cells.some((cell) => cell.trim())) found.push(row);
    row = { line: ++line, cells: [] };
  }
  return found;
}

/** Null unless the quotes enclose the whole cell, so that a stray one is text and swallows no rows. */
function quotedCell(text, start, separator) {
  while (text[start] === " ") start++;
  if (text[start] !== '"') return null;
  let close = text.indexOf('"', start + 1);
  while (close > 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
  let end = close + 1;
  while (text[end] === " ") end++;
  if (close < 0 || ![separator, "\n", undefined].includes(text[end])) return null;
  return [text.slice(start + 1, close).replaceAll('""', '"'), end];
}

function plainCell(text, start, separator) {
  let end = start;
  while (end < text.length && text[end] !== separator && text[end] !== "\n") end++;
  return [text.slice(start, end), end];
}
