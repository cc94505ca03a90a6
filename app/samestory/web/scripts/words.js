// Numbers, dates and headlines as the page writes them.

const HEADLINE_CHARS = 300;
const OPENING_CHARS = 160;
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

const DATE = { day: "numeric", month: "short", year: "numeric" };
const days = new Intl.DateTimeFormat("en-GB", { ...DATE, timeZone: "UTC" });
const moments = new Intl.DateTimeFormat("en-GB", { ...DATE, hour: "2-digit", minute: "2-digit" });
const daysOfYear = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });
const languages = new Intl.DisplayNames("en", { type: "language" });

export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 ? ">99%" : `${Math.round(100 * share)}%`;
}

export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** Of a message from the server, which quotes names as Markdown does. */
export function sentence(message) {
  const text = message.replace(/`([^`]*)`/g, "“$1”");
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function shortened(text, most) {
  return text.length <= most ? text : `${text.slice(0, most).replace(/\s+\S{0,20}$/, "")}…`;
}

export const headline = ({ title, text }) =>
  title ? shortened(title, HEADLINE_CHARS) : shortened(text || "", OPENING_CHARS);

/** Isolated, so that a right-to-left headline cannot reorder the sentence around it. */
export const quoted = (text) => `“\u2068${shortened(text, 90)}\u2069”`;

export const named = (articles) =>
  articles.length === 1 ? quoted(headline(articles[0])) : counted(articles.length, "article");

export const languageName = (code) => (/^[a-z]{2}$/.test(code) ? languages.of(code) : code);

/** Milliseconds. As on the server, a time without a zone is in UTC. */
export const timeOf = (iso) => Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso);

/** A date without a time is midnight in UTC, and must be that same day for every reader. */
export const when = (time) => (time % DAY ? moments : days).format(time);

export const isoDay = (time) => new Date(time).toISOString().slice(0, 10);

/** A range would put a date without a time in the reader's zone, so such an end is written by itself. */
export function period(first, last) {
  if (first % DAY && last % DAY) return between(new Date(first), new Date(last));
  return first % DAY || last % DAY ? `${when(first)} – ${when(last)}` : days.formatRange(first, last);
}

// Over several days the start is cut short, so that a row has room for the end.
function between(first, last) {
  const isLong = first.toDateString() !== last.toDateString() && first.getFullYear() === last.getFullYear();
  return isLong ? `${daysOfYear.format(first)} – ${moments.format(last)}` : moments.formatRange(first, last);
}
