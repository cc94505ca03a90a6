// The choices that decide a verdict, and what they mean.

import { get } from "./api.js";
import { button, element, field, select } from "./dom.js";

export const DEFAULT_MODEL = "auto";
const ANY_LANGUAGE = "world";
const MODEL_LABELS = { auto: "auto (by language)", news: "news (English)", world: "world (any language)" };
const METHODS = {
  fast: "Decides clear pairs by their wording, and only reads the others for meaning. Best for many articles.",
  hybrid: "Weighs wording, meaning, names, numbers and dates for every pair.",
  paper: "Only mixes the two cosines, as the published method does. It ignores details and dates.",
};

let names = [DEFAULT_MODEL];
let limits = {};

export const mostArticles = () => limits.max_articles ?? Infinity;

export async function findModels() {
  const info = await get("info", {}, { isQuiet: true }).catch(() => null);
  names = [DEFAULT_MODEL, ...(info?.available_models ?? names)];
  limits = info?.limits ?? limits;
  for (const choice of document.querySelectorAll("select[name=model]")) setModel(choice, choice.value);
}

export function setModel(choice, chosen = DEFAULT_MODEL) {
  const options = [...new Set([...names, chosen])].map(
    (name) => new Option(MODEL_LABELS[name] ?? name, name),
  );
  choice.replaceChildren(...options);
  choice.value = chosen;
}

export function modelField(chosen) {
  const choice = select("model", {});
  setModel(choice, chosen);
  return field("Model", choice);
}

export function scoringFields({ model, method, threshold }) {
  const methods = Object.keys(METHODS).map((name) => [name, name]);
  const bounds = { min: 0, max: 100, step: "any", placeholder: "tuned", value: inPercent(threshold) };
  return [
    modelField(model),
    field("Method", select("method", methods, method)),
    field("Threshold, %", element("input", { name: "threshold", type: "number", ...bounds })),
  ];
}

export const inPercent = (share) =>
  share === null || share === undefined ? "" : Number((100 * share).toFixed(6));

/** Left out unless the user has picked one, so that the server's default holds. */
export const modelOf = ({ value }) => (value === DEFAULT_MODEL ? undefined : value);

/** Of a form with `scoringFields`, as the API takes them. */
export function scoringOf({ elements: { model, method, threshold } }) {
  return {
    model: modelOf(model),
    method: method.value,
    threshold: threshold.value ? threshold.value / 100 : null,
  };
}

export function scoringHelp() {
  const terms = {
    Model: "auto reads English with news, and any other language with world.",
    Threshold:
      "Two articles count as one event from this probability up. Raise it for smaller, purer stories, " +
      "and lower it to miss fewer. Left empty, it is the one that the model was tuned to.",
    ...METHODS,
    Wording: "The TF-IDF cosine: from 0, no word in common, to 1, the same words. Rare words count most.",
    Meaning:
      "The embedding cosine: near 1 where a language model reads the same sense, in whatever words. " +
      "Look-alike events score high on it too, so names, numbers and dates have the last word.",
  };
  const entries = Object.entries(terms).map(([term, meaning]) => [
    element("dt", term),
    element("dd", meaning),
  ]);
  return element("details.help", element("summary", "What these mean"), element("dl.facts", entries));
}

/** Only if the warnings say that the model cannot read the articles. `use(name)` changes the model. */
export function otherLanguageOffer(warnings, use) {
  if (!warnings.some(({ code }) => code === "not_english") || !names.includes(ANY_LANGUAGE)) return null;
  return element(
    "div.notice.spread",
    element("p", "Some of this is not in English, the only language that this model reads."),
    button(`Use ${ANY_LANGUAGE}, which reads any`, () => use(ANY_LANGUAGE), ".small"),
  );
}
