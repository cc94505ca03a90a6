import { byId } from "./dom.js";

const KEY_NAME = "samestory-api-key";
const MOST_RETRIES = 2;
const LONGEST_WAIT_SECONDS = 10;

let key = storage((store) => store.getItem(KEY_NAME)) ?? "";
let openQuestion = null;

export const usesKey = () => Boolean(key);

// Relative to the page, so that it works under a proxy's path prefix.
export const urlOf = (route) => new URL(route, document.baseURI).href;

/** The server's `/info`, or null while it wants a key that has not been given. */
export async function info() {
  const reply = await fetch(urlOf("info"), { headers: authorization() }).catch(() => null);
  return reply?.ok ? reply.json() : null;
}

/** Throws an Error with a message for the reader and the API's `code`. */
export async function post(route, body, signal) {
  let retries = 0;
  for (;;) {
    const sentKey = key;
    const reply = await send(route, body, signal);
    if (reply.ok) return reply.json();
    if (reply.status === 401 && (key !== sentKey || (await askForKey()))) continue;
    const wait = Number(reply.headers.get("Retry-After") ?? NaN);
    if (wait <= LONGEST_WAIT_SECONDS && retries++ < MOST_RETRIES) {
      await new Promise((resume) => setTimeout(resume, 1000 * wait));
      continue;
    }
    const problem = await reply.json().catch(() => ({}));
    const detail = reply.status === 401 ? "this server needs an API key" : problem.detail;
    throw Object.assign(new Error(detail ?? `the server answered ${reply.status}`), { code: problem.code });
  }
}

async function send(route, body, signal) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", ...authorization() };
  const content = isFile ? body : JSON.stringify(body);
  try {
    return await fetch(urlOf(route), { method: "POST", headers, body: content, signal });
  } catch (error) {
    throw signal.aborted ? error : new Error("the server cannot be reached; is it still running?");
  }
}

function authorization() {
  return key ? { Authorization: `Bearer ${key}` } : {};
}

// Requests that are refused together share one question.
function askForKey() {
  openQuestion ??= new Promise((answer) => {
    const dialog = byId("key-dialog");
    byId("key-refused").hidden = !key;
    byId("key").value = dialog.returnValue = "";
    dialog.onclose = () => {
      key = dialog.returnValue === "use" ? byId("key").value.trim() : "";
      storage((store) => store.setItem(KEY_NAME, key));
      openQuestion = null;
      if (key) document.dispatchEvent(new Event("keychange"));
      answer(Boolean(key));
    };
    dialog.showModal();
  });
  return openQuestion;
}

// A browser that blocks storage throws; the key then lasts until the page is reloaded.
function storage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
