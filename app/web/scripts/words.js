// Numbers, dates and headlines as the page writes them.

const HEADLINE_CHARS = 160;
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

const DATE = { day: "numeric", month: "short", year: "numeric" };
const days = new Intl.DateTimeFormat("en-GB", { ...DATE, timeZone: "UTC" });
const moments = new Intl.DateTimeFormat("en-GB", { ...DATE, hour: "2-digit", minute: "2-digit" });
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

export const headline = ({ title, text }) => shortened(title || text || "", HEADLINE_CHARS);

/** Isolated, so that a right-to-left headline cannot reorder the sentence around it. */
export const quoted = (text) => `“\u2068${shortened(text, 90)}\u2069”`;

export const languageName = (code) => (/^[a-z]{2}$/.test(code) ? languages.of(code) : code);

/** Milliseconds. As on the server, a time without a zone is in UTC. */
export const timeOf = (iso) => Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso);

/** A date without a time is midnight in UTC, and must be that same day for every reader. */
export const when = (time) => (time % DAY ? moments : days).format(time);

export const isoDay = (time) => new Date(time).toISOString().slice(0, 10);

export function period(first, last) {
  const format = first % DAY || last % DAY ? moments : days;
  return format.formatRange(first, last);
}
