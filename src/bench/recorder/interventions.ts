import { type Clock, toMs } from '../../core/clock.ts';
import type { Command } from '../../core/commands.ts';
import type { EventStream } from '../../core/events.ts';
import { formatValue, type SignalTable } from '../../core/signals.ts';
import type { Intervention } from '../../report/document/index.ts';
import { faultDetail } from '../faults.ts';
import type { Rack } from '../rack.ts';

const MOST_LISTED = 300;
/** A model that forces a new value on every tick must not crowd out the rest. */
const MOST_LISTED_OF_A_KIND = 30;

type Deed = Omit<Intervention, 'atMs'>;

/** What was done to a bench besides setting its inputs. It starts with the bench, since a model may force at load. */
export class Interventions {
  readonly listed: Intervention[] = [];
  omitted = 0;
  /** Why the run cannot pass: something besides the scenario may have helped it. */
  spoiled: string | undefined;
  private readonly counts = new Map<string, number>();
  private readonly forced = new Map<string, number>();

  constructor(
    private readonly clock: Clock,
    private readonly signals: SignalTable,
    private readonly rack: Rack,
    events: EventStream,
  ) {
    events.listen((event) => {
      if (event.type === 'maintenance') {
        this.list({ action: 'maintenance', target: event.parameter, detail: event.message });
      } else if (event.type === 'watchdog' && event.state === 'expired') {
        this.list({ action: 'watchdog', target: event.node, detail: 'expired' });
      }
    });
  }

  /** `carryOut`, with a note each time that it runs. */
  noting(command: Command, carryOut: () => void): () => void {
    if (command.type === 'set' || command.type === 'maintenanceReset') return carryOut;
    return () => {
      const deed = this.deedOf(command);
      if (deed) this.list(deed);
      carryOut();
    };
  }

  /** Undefined for a command that changes nothing. */
  private deedOf(command: Command): Deed | undefined {
    switch (command.type) {
      case 'force': {
        const signal = this.signals.get(command.signal);
        if (this.forced.get(signal.name) === command.value) return undefined;
        this.forced.set(signal.name, command.value);
        return { action: 'force', target: signal.name, detail: formatValue(signal, command.value) };
      }
      case 'release': {
        const { name } = this.signals.get(command.signal);
        return this.forced.delete(name) ? { action: 'release', target: name, detail: '' } : undefined;
      }
      case 'fault': {
        const { fault } = command;
        const target = 'signal' in fault ? fault.signal : this.rack.node(fault.node, undefined).name;
        return { action: 'fault', target, detail: faultDetail(fault) };
      }
      case 'clearFault': {
        const { signal, node, type } = command.filter;
        return { action: 'clear fault', target: signal ?? node ?? 'everywhere', detail: type ?? 'every fault' };
      }
      case 'restartPlc':
        return { action: 'restart', target: 'the PLC', detail: command.kind };
      default:
        return undefined;
    }
  }

  spoil(reason: string): void {
    this.spoiled ??= reason;
  }

  list(deed: Deed): void {
    const kind = `${deed.action} ${deed.target}`;
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    if (count > MOST_LISTED_OF_A_KIND || this.listed.length >= MOST_LISTED) this.omitted++;
    else this.listed.push({ atMs: toMs(this.clock.now), ...deed });
  }
}
