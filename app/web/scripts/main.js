import { info } from "./api.js";
import { setUpCompare } from "./compare.js";
import { byId } from "./dom.js";
import { setUpStories } from "./stories.js";

const DEFAULT_MODEL = "news";

function showView() {
  const current = location.hash === "#stories" ? "#stories" : "#compare";
  for (const link of document.querySelectorAll("nav a")) {
    byId(`${link.hash.slice(1)}-view`).hidden = link.hash !== current;
    link.ariaCurrent = link.hash === current ? "page" : null;
  }
}

async function offerModels() {
  const names = (await info())?.models.map((bundle) => bundle.name) ?? [];
  if (names.length < 2) return;
  for (const select of document.querySelectorAll("select.models")) {
    const chosen = select.value || DEFAULT_MODEL;
    select.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
    select.parentElement.hidden = false;
  }
}

setUpCompare();
setUpStories();
showView();
offerModels();
addEventListener("hashchange", showView);
document.addEventListener("keychange", offerModels);
