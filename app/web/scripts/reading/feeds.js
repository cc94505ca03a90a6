const FIELDS = {
  id: ["guid", "id"],
  title: ["title"],
  content: ["content:encoded", "content"],
  summary: ["description", "summary"],
  published: ["pubDate", "published", "dc:date", "updated"],
  link: ["link"],
};

/** RSS or Atom. */
export function feedRecords(text) {
  const feed = new DOMParser().parseFromString(text.trimStart(), "application/xml");
  if (feed.querySelector("parsererror")) {
    throw new Error("this is not well-formed XML; `samestory dedup` can read most damaged feeds");
  }
  return [...feed.querySelectorAll("item, entry")].map((entry, index) => {
    const children = new Map([...entry.children].reverse().map((child) => [child.tagName, child]));
    const fields = Object.entries(FIELDS).map(([name, tags]) => [
      name,
      tags.map((tag) => valueOf(children.get(tag))).find(Boolean),
    ]);
    return { place: `entry ${index + 1}`, fields: Object.fromEntries(fields) };
  });
}

function valueOf(node) {
  if (!node) return "";
  return (node.childElementCount ? node.innerHTML : node.textContent).trim() || node.getAttribute("href");
}
