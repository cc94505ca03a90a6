import { element } from "./dom.js";

// The scorer's own idea of a word and of a number, so that 1 does not light up inside 1,200.
const TOKEN = /[\p{L}\p{M}]+|\d+(?:[.,:]\d+)*/gu;
const MOST_MARKS = 2000;

const fold = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** How each term of one side is marked. Plain words that differ are too many to be telling. */
export function marksFor(evidence, side) {
  const marks = new Map();
  for (const { text, kind } of evidence[`only_${side}`]) {
    if (kind !== "word") marks.set(fold(text), ["mark.differs", `${kind} only in ${side.toUpperCase()}`]);
  }
  for (const { text, kind } of evidence.shared) {
    marks.set(fold(text), [kind === "word" ? "mark.word" : "mark.shared", `${kind} in both`]);
  }
  return marks;
}

/** The text, character for character, as strings and `mark` elements. */
export function highlighted(text, marks) {
  const parts = [];
  let end = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const word = fold(token);
    const mark = marks.get(word) ?? (word.length > 3 && otherNumber(word, marks));
    if (!mark) continue;
    parts.push(text.slice(end, index), element(mark[0], { title: mark[1] }, token));
    end = index + token.length;
    if (parts.length > 2 * MOST_MARKS) break;
  }
  return [...parts, text.slice(end)];
}

// The evidence spells a term one way; the other article may have its plural or singular.
function otherNumber(word, marks) {
  return marks.get(word.endsWith("s") ? word.slice(0, -1) : `${word}s`);
}
