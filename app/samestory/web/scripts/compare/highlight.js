import { element } from "../dom.js";

// The scorer's own idea of a word and of a number, so that 1 does not light up inside 1,200.
// Scripts without spaces have no such words, so the browser's dictionary cuts their runs.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const segmenter = new Intl.Segmenter("und", { granularity: "word" });
const TOKEN = /[\p{L}\p{M}]+|\d+(?:[.,:]\d+)*/gu;
const MOST_SPANS = 2000;

export const fold = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** The evidence that one side can show, by folded word. Plain words that differ are too many to be telling. */
export function detailsOf(evidence, side) {
  const own = evidence[`only_${side}`].filter(({ kind }) => kind !== "word");
  return new Map([
    ...own.map((detail) => [fold(detail.text), { ...detail, isShared: false }]),
    ...evidence.shared.map((detail) => [fold(detail.text), { ...detail, isShared: true }]),
  ]);
}

/** Where the details are in `text`. The words of one name, such as Rosa Imber, make one span. */
export function spansIn(text, details) {
  const spans = [];
  for (const { token, index } of tokensIn(text)) {
    const detail = lookUp(fold(token), details);
    if (!detail) continue;
    const end = index + token.length;
    const last = spans.at(-1);
    const continuesName =
      detail.kind === "name" &&
      last?.kind === "name" &&
      last.isShared === detail.isShared &&
      /^[ '’-]$/.test(text.slice(last.end, index));
    if (continuesName) {
      Object.assign(last, {
        end,
        text: text.slice(last.start, end),
        weight: Math.max(last.weight, detail.weight),
      });
    } else if (spans.push({ ...detail, start: index, end, text: token }) >= MOST_SPANS) {
      break;
    }
  }
  return spans;
}

export function* tokensIn(text) {
  for (const { 0: run, index } of text.matchAll(TOKEN)) {
    if (!UNSPACED.test(run)) yield { token: run, index };
    else for (const part of segmenter.segment(run)) yield { token: part.segment, index: index + part.index };
  }
}

/** The text, character for character, as strings and `mark` elements. */
export function highlighted(text, spans, mark = markOf) {
  const parts = spans.map((span, index) => [text.slice(spans[index - 1]?.end ?? 0, span.start), mark(span)]);
  return [parts, text.slice(spans.at(-1)?.end ?? 0)];
}

export function markOf({ text, kind, isShared }) {
  const style = kind === "word" ? "word" : isShared ? "shared" : "differs";
  return element(`mark.${style}`, { title: `A ${kind} in ${isShared ? "both" : "only one"}` }, text);
}

// The evidence spells a term one way; the other article may have its plural or singular.
function lookUp(word, details) {
  if (details.has(word) || word.length < 4) return details.get(word);
  return details.get(word.endsWith("s") ? word.slice(0, -1) : `${word}s`);
}
