/** Every time zone's days and changes of clock start on a quarter of an hour. */
export const QUARTER_HOUR_MS: number = 15 * 60_000;

/** Gives the function from a time to its `YYYY-MM-DD` in a zone, by default the local one. */
export function calendar(timeZone: string | undefined): (atMs: number) => string {
  const dayOf = timeZone === undefined ? localDay : zonedDay(timeZone);
  const days = new Map<number, string>();
  return (atMs) => {
    const quarter = Math.floor(atMs / QUARTER_HOUR_MS);
    let day = days.get(quarter);
    if (day === undefined) {
      day = dayOf(new Date(atMs));
      days.set(quarter, day);
    }
    return day;
  };
}

export function isTimeZone(name: string): boolean {
  try {
    zonedDay(name);
    return true;
  } catch {
    return false;
  }
}

// `Intl` loads its tables at first use, which takes as long as summing a week.
function localDay(date: Date): string {
  return formatDay(date.getFullYear(), date.getMonth() + 1, date.getDate());
}

function zonedDay(timeZone: string): (date: Date) => string {
  const format = new Intl.DateTimeFormat("en-US", { timeZone, year: "numeric", month: "numeric", day: "numeric" });
  return (date) => {
    const parts = format.formatToParts(date);
    const part = (name: string): number => Number(parts.find(({ type }) => type === name)?.value);
    return formatDay(part("year"), part("month"), part("day"));
  };
}

function formatDay(year: number, month: number, day: number): string {
  return `${year}-${String(month).padStart(2, "0")}-${String(day).padStart(2, "0")}`;
}
