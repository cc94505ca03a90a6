import { element } from "../dom.js";
import { counted, DAY, HOUR, timeOf, when } from "../words.js";

const FEWEST_BARS = 14;
const MOST_BARS = 48;
const STEPS = {
  "10 minutes": HOUR / 6,
  hour: HOUR,
  "3 hours": 3 * HOUR,
  day: DAY,
  week: 7 * DAY,
  "30 days": 30 * DAY,
};

/** When the articles came, as bars. Null if none has a time. */
export function chartOf(members) {
  const times = members.map((each) => timeOf(each.published ?? each.arrived ?? "")).filter(Number.isFinite);
  if (!times.length) return null;
  times.sort((one, other) => one - other);
  const least = times.some((time) => time % DAY) ? 0 : DAY;
  const span = times.at(-1) - times[0];
  const days = Math.ceil(span / DAY / (MOST_BARS - 1));
  const fits = ([, length]) => length >= least && span / length < MOST_BARS - 1;
  const [unit, step] = Object.entries(STEPS).find(fits) ?? [`${days} days`, days * DAY];
  const start = times[0] - (((times[0] % Math.min(step, DAY)) + DAY) % Math.min(step, DAY));
  const counts = Array(Math.max(FEWEST_BARS, Math.floor((times.at(-1) - start) / step) + 1)).fill(0);
  for (const time of times) counts[Math.floor((time - start) / step)]++;
  const most = Math.max(...counts);
  const label = (place) => `${when(start + place * step)}: ${counted(counts[place], "article")}`;
  const peak = label(counts.indexOf(most));
  const bars = counts.map((count, place) =>
    element(count ? "span" : "span.none", { share: count / most, title: label(place) }),
  );
  return element(
    "figure.chart",
    element("div.bars", { role: "img", "aria-label": `The busiest ${unit} is ${peak}` }, bars),
    element(
      "figcaption.about",
      `Articles per ${unit}, from ${when(start)}. The peak is ${most.toLocaleString("en")}.`,
    ),
  );
}
