// Shows where the words of a search are.

import { fold, highlighted, tokensIn } from "../compare/highlight.js";
import { element } from "../dom.js";
import { headline } from "../words.js";

const CONTEXT_CHARS = 70;

export function wordsOf(search = "") {
  const sought = search.replace(/(^|\s)(-"[^"]*"|-\S+|OR(?=\s))/g, " ");
  return new Set(Array.from(tokensIn(sought), ({ token }) => fold(token)));
}

function spansOf(text, words) {
  if (!words.size) return [];
  const found = [...tokensIn(text)].filter(({ token }) => words.has(fold(token)));
  return found.map(({ token, index }) => ({ start: index, end: index + token.length, text: token }));
}

export const withFound = (text, words) =>
  highlighted(text, spansOf(text, words), (span) => element("mark.found", span.text));

export const showsAll = (text, words) =>
  new Set(spansOf(text, words).map((span) => fold(span.text))).size === words.size;

/** The stretch of the article around a word that its headline does not show, if there is one. */
export function passage(article, words) {
  const shown = new Set(spansOf(headline(article), words).map((span) => fold(span.text)));
  const whole = [article.title, article.text].filter(Boolean).join(" ");
  const span = words.size > shown.size && spansOf(whole, words).find(({ text }) => !shown.has(fold(text)));
  if (!span) return "";
  const [start, end] = [Math.max(0, span.start - CONTEXT_CHARS), span.end + CONTEXT_CHARS];
  const before = whole.slice(start, span.start).replace(start ? /^\S{0,20}\s/ : /^/, "");
  return `${start ? "…" : ""}${before}${whole.slice(span.start, end)}${end < whole.length ? "…" : ""}`;
}
