import { address, linkTo } from "./address.js";
import { request } from "./api.js";
import { collectionsView } from "./collections/view.js";
import { compareView } from "./compare/view.js";
import { byId, focusOn } from "./dom.js";
import { takeDroppedFiles } from "./files/drop.js";
import { fileView } from "./files/view.js";
import { findModels } from "./models.js";

// A view is `{node, show(address), hide()}`. It outlives a visit to another, so that nothing is lost.
const VIEWS = { stories: fileView(), collections: collectionsView(), compare: compareView() };
const places = new Map(); // where the reader last was in each view
const scrolls = new Map();
let current = null;

function route() {
  if (!Object.hasOwn(VIEWS, address().path[0])) history.replaceState(null, "", "#stories");
  const [name] = address().path;
  const [left, view] = [current, VIEWS[name]];
  current = view;
  places.set(name, location.hash);
  if (left !== view) {
    scrolls.set(left, scrollY);
    left?.hide();
    for (const each of Object.values(VIEWS)) each.node.hidden = each !== view;
  }
  for (const link of document.querySelectorAll(".masthead nav a")) {
    const isCurrent = link.dataset.view === name;
    link.ariaCurrent = isCurrent ? "page" : null;
    link.hash = (isCurrent && view.home) || (places.get(link.dataset.view) ?? link.dataset.view);
    if (isCurrent) document.title = `${link.textContent} · samestory`;
  }
  view.show(address());
  if (left && left !== view) scrollTo(0, scrolls.get(view) ?? 0);
}

/** A server that has collections is mostly opened to read them, and so is one with a key. */
async function firstAddress() {
  try {
    const { items } = await request("GET", "collections?limit=2", { isQuiet: true, isWanted: () => false });
    return items.length ? linkTo(items.length > 1 ? ["collections"] : ["collections", items[0].name]) : "";
  } catch (error) {
    return error.code === "unauthorized" ? linkTo(["collections"]) : "";
  }
}

const first = location.hash || (await firstAddress());
if (first && !location.hash) history.replaceState(null, "", first);
document.querySelector("main").append(...Object.values(VIEWS).map((view) => view.node));
byId("skip").onclick = () => focusOn(document.querySelector("main"));
addEventListener("hashchange", route);
document.addEventListener("keychange", findModels);
takeDroppedFiles((files) => current.takeFiles?.(files) || VIEWS.stories.takeFiles(files));
findModels();
route();
