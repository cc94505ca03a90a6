import { go } from "../../address.js";
import { action, button, copyButton, element, openDialog } from "../../dom.js";
import { currentKey } from "../../key.js";
import { Live } from "../../live.js";
import { Rows } from "../../rows.js";
import { additions } from "../../stories/development.js";
import { origin } from "../../stories/member.js";
import { toast, toastFailure } from "../../toast.js";
import { counted, headline, timeOf, when } from "../../words.js";
import { watchTerms } from "../dialogs/watching.js";

const PAGE = 30;
const MOST_SHOWN = 990;

/** The saved searches, and the latest alerts of the chosen one. */
export function watchesTab(collection) {
  const live = new Live(collection.feed);
  const watches = new Rows(element("ul.stories.watch-list", { "aria-label": "Watches" }), watchRow);
  const alerts = new Rows(element("ul.alerts", { "aria-label": "Alerts" }), alertRow);
  const head = new Rows(element("div"), headOf);
  const older = button("Show older ones", () => ((shown += PAGE), live.refresh()), ".small.more");
  const panel = element(
    "section.card.stack",
    { "aria-label": "Watch", hidden: "" },
    head.list,
    alerts.list,
    older,
  );
  const how = [
    "Search under ",
    element("a", { href: collection.link() }, "Stories"),
    ", then “Save as a watch”. There is also ",
    element("a", { href: collection.urlOf(["feed.atom"]) }, "an Atom feed of all the news"),
    ".",
  ];
  const node = element(
    "div.stack",
    element("p.quiet", "A watch is a saved search that alerts once for each piece of news. ", how),
    live.error,
    element("div.watches", watches.list, panel),
    live.status,
  );
  let shown = PAGE;

  async function read(name, signal) {
    const all = await collection.getAll(["watches"], {}, signal);
    const watch = all.find((each) => each.name === name) ?? (name ? null : all[0]);
    const asked = { last: shown + 1, limit: shown + 1 };
    const latest = watch
      ? (await collection.get(["watches", watch.name, "alerts"], asked, signal)).items
      : [];
    if (signal.aborted) return;
    watches.show(all.map((each) => ({ ...each, id: each.name })));
    for (const each of all) watches.get(each.name).firstChild.ariaCurrent = each === watch ? "true" : null;
    head.show(watch ? [{ ...watch, id: watch.name, isSilent: !latest.length }] : []);
    alerts.show(latest.toReversed().slice(0, shown));
    older.hidden = latest.length <= shown || shown >= MOST_SHOWN;
    panel.hidden = !watch;
    return watch ? "" : all.length ? `There is no watch named ${name}.` : "There are none yet.";
  }

  function watchRow(watch) {
    const href = collection.link({ watch: watch.name }, "watches");
    return element(
      "li",
      element("a", { href }, element("span.title", watch.name), element("span.about", watchTerms(watch))),
    );
  }

  function headOf({ name, since, isSilent }) {
    const address = element("code", collection.urlOf(["watches", name, "feed.atom"]));
    return element(
      "div.stack",
      element(
        "div.spread",
        element("h3", name),
        button("Delete this watch…", () => confirm(name), ".small.danger"),
      ),
      element("div.spread.feed", address, copyButton("Copy the Atom address", address)),
      currentKey() &&
        element(
          "p.quiet",
          "The feed reader logs in with any name, and the server's read key as the password.",
        ),
      isSilent && element("p.empty", `Nothing has set it off since it was saved, on ${when(timeOf(since))}.`),
    );
  }

  function alertRow({ article, development, follows }) {
    const href = collection.link({ story: development.story, development: development.id });
    return element(
      "li",
      element("a.title", { href, dir: "auto" }, headline(article)),
      follows && additions(development.adds),
      element(
        "p.about",
        origin(article),
        development.sources > 1 && element("span", counted(development.sources, "source")),
        follows && element("span", "follows an earlier alert"),
      ),
    );
  }

  function confirm(name) {
    async function remove() {
      await collection.remove(["watches", name]);
      dialog.close();
      go(collection.link({}, "watches"), { replace: true });
      await live.refresh();
      toast(`Deleted the watch ${name}.`);
    }
    const dialog = openDialog(
      "",
      `Delete the watch ${name}?`,
      element("p", "Its alerts go with it, and its Atom address stops working."),
      action("Delete", () => remove().catch((error) => (dialog.close(), toastFailure(error))), ".danger"),
    );
  }

  function show({ watch }) {
    shown = PAGE;
    live.start((signal) => read(watch, signal), "Loading…");
  }

  return { node, show, hide: () => live.stop() };
}
