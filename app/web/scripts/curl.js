import { urlOf, usesKey } from "./api.js";
import { element } from "./dom.js";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** `body` is a request, or the name of a file that holds one. The key itself is never shown. */
export function curlCommand(route, body) {
  const options = [`curl ${quoted(urlOf(route))}`, "-H 'Content-Type: application/json'"];
  if (usesKey()) options.push('-H "Authorization: Bearer $SAMESTORY_API_KEY"');
  // From standard input, because an argument cannot be as long as an article can.
  if (typeof body === "string") options.push(`--data-binary @${body}`);
  else options.push(`--data-binary @- <<'JSON'\n${JSON.stringify(body, null, 2)}\nJSON`);
  return options.join(" \\\n  ");
}

export function commandCard(title, commands, ...extras) {
  return element("details.card", element("summary", title), commands.map(copyable), extras);
}

function copyable({ label, command }) {
  const code = element("pre", { tabindex: 0, role: "region", "aria-label": label }, command);
  const button = element("button.small", { onclick: copy, "aria-live": "polite" }, `Copy ${label}`);
  async function copy() {
    try {
      await navigator.clipboard.writeText(`${command}\n`);
      button.textContent = "Copied";
    } catch {
      // There is no clipboard over plain HTTP, except on loopback.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected: press Ctrl+C";
    }
    setTimeout(() => (button.textContent = `Copy ${label}`), 2000);
  }
  return [code, button];
}

export function saveButton(label, name, content) {
  function save() {
    const href = URL.createObjectURL(new Blob([content()], { type: "application/json" }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return element("button", { onclick: save }, label);
}
