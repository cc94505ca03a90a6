import { queryString } from "./address.js";
import { byId } from "./dom.js";
import { askForKey, currentKey } from "./key.js";

const MOST_RETRIES = 2;
const LONGEST_WAIT_SECONDS = 10;
const PAUSE_SECONDS = 2;
const GATEWAY_STATUSES = [502, 503, 504];
const UNREACHABLE = "the server cannot be reached";

const waits = new Map(); // what each waiting request is waiting for

// Relative to the page, so that it works under a proxy's path prefix.
export const urlOf = (route) => new URL(route, document.baseURI).href;

export const get = (route, query = {}, options = {}) =>
  request("GET", route + queryString(query), { isPatient: true, ...options });

/** The items of every page of a listing. */
export async function getAll(route, query, signal) {
  const items = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await get(route, { ...query, limit: 1000, cursor }, { signal });
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return items;
}

export const post = (route, body, options = {}) => request("POST", route, { body, ...options });

/**
 * Throws an Error with a message for the reader and the API's `code`. A patient request outlasts a server
 * that is away or busy, for as long as `isWanted()`. A quiet one never asks for the key.
 */
export async function request(method, route, options = {}) {
  const { body, signal, isPatient, isQuiet, isWanted = () => true, parse = JSON.parse } = options;
  const ticket = Symbol();
  try {
    for (let retries = 0; ;) {
      const key = currentKey();
      const reply = await send(method, route, body, signal);
      if (reply.ok) return reply.text ? parse(reply.text) : null;
      const { code, detail } = problemIn(reply);
      const needsKey = code === "unauthorized" || code === "read_only";
      if (needsKey && (key !== currentKey() || (!isQuiet && (await askForKey(code))))) continue;
      const isLoading = code === "not_ready" && detail.includes("being fetched");
      // A model that could not be loaded needs an operator, so the reader is told at once.
      const hasFailed = code === "not_ready" && detail.includes("could not be loaded");
      const isPassing = detail === UNREACHABLE || reply.retryAfter <= LONGEST_WAIT_SECONDS;
      if (hasFailed || !isWanted()) throw Object.assign(new Error(detail), { code });
      if (isLoading) announce(ticket, "The model is being fetched and loaded. This happens once.");
      else if (isPatient && isPassing)
        announce(ticket, `Waiting, because ${detail}. The page carries on by itself.`);
      else if (!(reply.retryAfter <= LONGEST_WAIT_SECONDS && retries++ < MOST_RETRIES))
        throw Object.assign(new Error(detail), { code });
      await pause(Math.min(reply.retryAfter >= 0 ? reply.retryAfter : Infinity, PAUSE_SECONDS));
    }
  } finally {
    announce(ticket, null);
  }
}

export const pause = (seconds) => new Promise((resume) => setTimeout(resume, 1000 * seconds));

async function send(method, route, body, signal) {
  const isFile = body instanceof Blob;
  const headers = new Headers();
  if (body) headers.set("Content-Type", isFile ? "application/octet-stream" : "application/json");
  if (currentKey()) headers.set("Authorization", `Bearer ${currentKey()}`);
  try {
    const reply = await fetch(urlOf(route), {
      method,
      headers,
      body: isFile ? body : JSON.stringify(body),
      signal,
    });
    const retryAfter = Number(reply.headers.get("Retry-After") ?? NaN);
    return { ok: reply.ok, status: reply.status, retryAfter, text: await reply.text() };
  } catch (error) {
    if (signal?.aborted) throw error;
    return { ok: false, status: 0 };
  }
}

function problemIn({ status, text }) {
  if (status === 401) return { code: "unauthorized", detail: "this server needs an API key" };
  const detail = !status || GATEWAY_STATUSES.includes(status) ? UNREACHABLE : `the server answered ${status}`;
  try {
    return { detail, ...JSON.parse(text) };
  } catch {
    return { detail }; // a proxy's own page
  }
}

function announce(ticket, reason) {
  if (reason) waits.set(ticket, reason);
  else waits.delete(ticket);
  const [first = ""] = waits.values();
  if (byId("waiting").textContent !== first) byId("waiting").textContent = first;
}
