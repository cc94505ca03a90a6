import { fold, highlighted, tokensIn } from "../compare/highlight.js";
import { element } from "../dom.js";
import { headline } from "../words.js";

const CONTEXT_CHARS = 70;
const EXCLUDED = /(^|\s)-("[^"]*"|\S+)/g;

/** Shows where the words of a search are. Which articles it finds is the source's to say. */
export class Search {
  #needs = []; // each has the words of which one must be there

  /** With `byStarts`, every word counts as if it ended in `*`. */
  constructor(q = "", byStarts = false) {
    const sought = q.replace(EXCLUDED, " ");
    let isAlternative = false;
    for (const { token, index } of tokensIn(sought)) {
      const term = { word: fold(token), isStart: byStarts || sought[index + token.length] === "*" };
      if (isAlternative) this.#needs.at(-1).push(term);
      else if (token !== "OR") this.#needs.push([term]);
      isAlternative = token === "OR" && this.#needs.length > 0;
    }
  }

  marked(text) {
    return highlighted(text, spansOf(text, this.#needs.flat()), (span) => element("mark.found", span.text));
  }

  isShownBy(text) {
    return !this.#lacking(text).length;
  }

  /** The stretch of the article around a word that its headline does not show, if there is one. */
  passage(article) {
    const whole = [article.title, article.text].filter(Boolean).join(" ");
    const [span] = spansOf(whole, this.#lacking(headline(article)));
    if (!span) return "";
    const [start, end] = [Math.max(0, span.start - CONTEXT_CHARS), span.end + CONTEXT_CHARS];
    const before = whole.slice(start, span.start).replace(start ? /^\S{0,20}\s/ : /^/, "");
    return `${start ? "…" : ""}${before}${whole.slice(span.start, end)}${end < whole.length ? "…" : ""}`;
  }

  #lacking(text) {
    return this.#needs.filter((terms) => !spansOf(text, terms).length).flat();
  }
}

function spansOf(text, terms) {
  if (!terms.length) return [];
  const isSought = (folded) =>
    terms.some(({ word, isStart }) => (isStart ? folded.startsWith(word) : folded === word));
  const found = [...tokensIn(text)].filter(({ token }) => isSought(fold(token)));
  return found.map(({ token, index }) => ({ start: index, end: index + token.length, text: token }));
}
