import { DAY, MILLISECOND, type Microseconds } from '../../core/clock.ts';
import type { Entry } from '../../files/entry.ts';

/** `UTC+1` and `UTC-3:30`, which Temporal knows as `+01:00` and `-03:30`. */
const FIXED_OFFSET = /^utc([+-])(\d\d?)(?::(\d\d))?$/i;

const inZone = (time: Microseconds, zone: string): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(time / MILLISECOND).toZonedDateTimeISO(zone);
const offsetOf = ({ offsetNanoseconds }: Temporal.ZonedDateTime): Microseconds => offsetNanoseconds / 1000;

export function findZone(entry: Entry): LocalZone {
  const name = String(entry.content);
  const id = name.replace(
    FIXED_OFFSET,
    (_, sign, hours, minutes = '00') => `${sign}${hours.padStart(2, '0')}:${minutes}`,
  );
  try {
    return new LocalZone(name, inZone(0, id).timeZoneId);
  } catch {
    throw entry.error(`unknown timezone "${name}"; expected a name such as Europe/Berlin or UTC`);
  }
}

/** Turns local times into UTC. Asking for an offset is slow, so that is done once for each day of data. */
export class LocalZone {
  private day = Number.NaN;
  private offsetBefore = 0;
  private offsetAfter = 0;
  private change = 0;

  constructor(
    readonly name: string,
    private readonly zone: string,
  ) {}

  /** Whether the clocks change within a day or so of the latest time asked for. */
  get nearChange(): boolean {
    return this.offsetBefore !== this.offsetAfter;
  }

  /** NaN for a time that the clocks skip. One that they show twice is the first, unless that is before `notBefore`. */
  toUtc(local: Microseconds, notBefore: Microseconds): Microseconds {
    const day = Math.floor(local / DAY);
    if (day !== this.day) this.survey(day);
    const first = local - this.offsetBefore;
    const second = local - this.offsetAfter;
    if (first < this.change && (second < this.change || first >= notBefore)) return first;
    return second >= this.change ? second : Number.NaN;
  }

  private survey(day: number): void {
    const before = inZone((day - 1) * DAY, this.zone);
    const after = inZone((day + 2) * DAY, this.zone);
    this.day = day;
    this.offsetBefore = offsetOf(before);
    this.offsetAfter = offsetOf(after);
    this.change = (this.nearChange ? before.getTimeZoneTransition('next')! : after).epochMilliseconds * MILLISECOND;
  }
}
