import { urlOf } from "../api.js";
import { copyButton, element } from "../dom.js";
import { currentKey } from "../key.js";

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The key itself is never shown. */
export function curlCommand(route, body) {
  const options = [`curl ${quoted(urlOf(route))}`, "-H 'Content-Type: application/json'"];
  if (currentKey()) options.push('-H "Authorization: Bearer $SAMESTORY_API_KEY"');
  // From standard input, because an argument cannot be as long as an article can.
  options.push(`--data-binary @- <<'JSON'\n${JSON.stringify(body, null, 2)}\nJSON`);
  return options.join(" \\\n  ");
}

export function commandCard(title, commands) {
  return element("details.card", element("summary", title), commands.map(copyable));
}

function copyable({ label, command }) {
  const code = element("pre", { tabindex: 0, role: "region", "aria-label": label }, command);
  return [code, copyButton(`Copy ${label}`, code, `${command}\n`)];
}
