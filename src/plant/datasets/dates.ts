import { HOUR, MILLISECOND, MINUTE, type Microseconds, SECOND } from '../../core/clock.ts';
import { CellError } from '../../files/table/index.ts';
import type { LocalZone } from './zone.ts';

/** Temporal ends a hundred million days from 1970. */
const FURTHEST_TIME = 8e18;

export type DateOrder = 'dmy' | 'mdy';

const YEAR_FIRST = /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?!\d)/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)/;
const SELF_EVIDENT = [
  YEAR_FIRST,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?=T)/,
  /^(?<day>\d\d?)\.?[- ](?<month>[a-z]{3,9})\.?[- ](?<year>\d{4})(?!\d)/i,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})(?!\d)/i,
];
const TIME_OF_DAY =
  /^(?:T|,?\s+)(\d\d?):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?(?:\s*([ap])m)?(?:\s*(z|utc|gmt|([+-])(\d\d)(?::?(\d\d))?))?$/i;
const ZERO = 48;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/** Matches any text that holds a date with a part above 12, and little else. */
export const TELLING_DATE = /[1-3]\d(?<!1[0-2])(?:[-/.]\d\d?)?[-/.]\d{4}/;

export const looksLikeDate = (text: string): boolean => [YEAR_LAST, ...SELF_EVIDENT].some((form) => form.test(text));

export const isYearFirst = (text: string): boolean => /^\d{4}/.test(text);

/** The date at the start of `text`, if it is one whose meaning depends on the order. */
export const orderedDate = (text: string): string | undefined => YEAR_LAST.exec(text)?.[0];

export function orderShownBy(text: string): DateOrder | undefined {
  const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
  // With a short year, 26/03/04 may also have the year first.
  if (year?.length !== 4 || Number(first) > 12 === Number(second) > 12) return undefined;
  return Number(first) > 12 ? 'dmy' : 'mdy';
}

/** Reads dates with a time of day. Rows mostly share their date, so the latest one is kept. */
export class DateReader {
  private date = '';
  private midnight = 0;
  private minuteText = '';
  private secondsIndex = 0;
  private minute = 0;
  private hasOffsets: boolean | undefined = undefined;

  /** `order` is asked only when a date needs it. */
  constructor(
    private readonly order: (text: string) => DateOrder,
    private readonly zone: LocalZone | undefined,
  ) {}

  /** Whether the times so far are local ones in an unknown zone. */
  get lacksZone(): boolean {
    return this.hasOffsets === false && !this.zone;
  }

  /** Microseconds since 1970, or NaN. `notBefore` decides within the hour that a clock change repeats. */
  read(text: string, notBefore: Microseconds): Microseconds {
    const seconds = this.secondsIfSameMinute(text);
    if (seconds >= 0) return this.minute + seconds * SECOND;
    let time = this.date !== '' && text.startsWith(this.date) ? TIME_OF_DAY.exec(text.slice(this.date.length)) : null;
    if (!time) {
      if (!this.readDate(text)) return Number.NaN;
      time = TIME_OF_DAY.exec(text.slice(this.date.length) || 'T0:00');
      if (!time) return Number.NaN;
    }
    const hasOffset = time[6] !== undefined;
    if (!this.zone && this.hasOffsets === !hasOffset) {
      throw new CellError('some times have a UTC offset and some do not; add "timezone" for those without');
    }
    this.hasOffsets = hasOffset;
    const written = this.midnight + sinceMidnight(time);
    const utc = hasOffset ? written - utcOffset(time) : this.fromLocal(written, text, notBefore);
    this.rememberMinute(text, time, utc);
    return utc;
  }

  fromLocal(local: Microseconds, text: string, notBefore: Microseconds): Microseconds {
    if (!this.zone || Number.isNaN(local)) return local;
    if (Math.abs(local) > FURTHEST_TIME) return Number.NaN;
    const time = this.zone.toUtc(local, notBefore);
    if (Number.isNaN(time)) throw new CellError(`"${text}" does not exist in ${this.zone.name}: the clocks skip it`);
    return time;
  }

  private rememberMinute(text: string, time: RegExpExecArray, utc: Microseconds): void {
    const seconds = `${time[1]}:${time[2]}:${time[3]}`;
    const start = time[1] === '24' ? -1 : text.indexOf(seconds, this.date.length);
    // Several passes share this reader, and they may be in different halves of a repeated hour.
    this.minuteText = start < 0 || this.zone?.nearChange ? '' : text;
    this.secondsIndex = start + seconds.length - 2;
    this.minute = utc - Number(time[3]) * SECOND;
  }

  /** Fast loggers write rows that differ in their seconds alone, and those need no parsing. Otherwise -1. */
  private secondsIfSameMinute(text: string): number {
    const { minuteText, secondsIndex } = this;
    if (text.length !== minuteText.length) return -1;
    for (let index = text.length - 1; index >= 0; index--) {
      const isSeconds = index === secondsIndex || index === secondsIndex + 1;
      if (!isSeconds && text.charCodeAt(index) !== minuteText.charCodeAt(index)) return -1;
    }
    const tens = text.charCodeAt(secondsIndex) - ZERO;
    const ones = text.charCodeAt(secondsIndex + 1) - ZERO;
    return tens >= 0 && tens <= 5 && ones >= 0 && ones <= 9 ? tens * 10 + ones : -1;
  }

  private readDate(text: string): boolean {
    const ordered = YEAR_LAST.exec(text);
    const match = ordered ?? SELF_EVIDENT.map((form) => form.exec(text)).find(Boolean);
    if (!match) return false;
    if (ordered) {
      const [, first = '', second = '', year = ''] = ordered;
      const order = this.order(text);
      this.midnight = order === 'dmy' ? midnightOf(year, second, first) : midnightOf(year, first, second);
      if (Number.isNaN(this.midnight)) {
        throw new CellError(`"${match[0]}" is no date when the ${order === 'dmy' ? 'day' : 'month'} comes first`);
      }
    } else {
      const { year = '', month = '', day = '' } = match.groups!;
      this.midnight = midnightOf(year, month, day);
    }
    this.date = match[0];
    return true;
  }
}

function midnightOf(year: string, month: string, day: string): Microseconds {
  const monthIndex = /\d/.test(month)
    ? Number(month) - 1
    : MONTHS.findIndex((name) => name.startsWith(month.toLowerCase()));
  const century = year.length === 4 ? 0 : Number(year) < 70 ? 2000 : 1900;
  const date = new Date(Date.UTC(century + Number(year), monthIndex, Number(day)));
  const exists = date.getUTCMonth() === monthIndex && date.getUTCDate() === Number(day);
  return exists ? date.getTime() * MILLISECOND : Number.NaN;
}

function sinceMidnight(time: RegExpExecArray): Microseconds {
  let hour = Number(time[1]);
  const minute = Number(time[2]);
  const second = Number(time[3] ?? 0);
  const fraction = time[4] === undefined ? 0 : Math.round(Number(`0.${time[4]}`) * SECOND);
  if (time[5] !== undefined) {
    if (hour > 12) return Number.NaN;
    hour = (hour % 12) + (time[5].toLowerCase() === 'p' ? 12 : 0);
  }
  const total = hour * HOUR + minute * MINUTE + second * SECOND + fraction;
  return minute < 60 && second < 60 && total <= 24 * HOUR ? total : Number.NaN;
}

function utcOffset(time: RegExpExecArray): Microseconds {
  const hours = Number(time[8] ?? 0);
  const minutes = Number(time[9] ?? 0);
  return hours > 14 || minutes > 59 ? Number.NaN : (time[7] === '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
}
