import type { Clock } from '../core/clock.ts';
import { type Problem, type SourcePosition, UserError } from '../core/errors.ts';
import { Signal, type SignalTable } from '../core/signals.ts';
import { inOrder, stagesFor } from '../core/stages.ts';
import { Entry } from '../files/entry.ts';
import type { Link } from '../io/link.ts';
import { DirectLink } from '../plc/direct-link.ts';
import { LocalCell, type MemoryCell } from '../plc/memory-cell.ts';
import { serverAddressOf } from '../plc/openplc-map.ts';
import { RemoteMemory } from '../plc/remote-memory.ts';
import { plcSchema } from '../plc/settings.ts';
import { SoftPlc } from '../plc/soft-plc.ts';
import type { Scenario } from '../scenario/load.ts';
import type { AliasOptions } from '../scenario/schema.ts';
import { type CompiledProgram, compile, loadSources, parseAddress, type SourceFile } from '../st/index.ts';
import { networkLinks } from './network-links.ts';
import { VariablePoint } from './points/plc-points.ts';
import { tieVariable } from './points/ties.ts';
import type { Wiring } from './points/wiring.ts';
import type { Rack } from './rack.ts';

export interface ControllerOptions {
  /** Which PLC runs the scenario; what the scenario says, unless given. */
  readonly plc?: 'builtin' | 'external' | 'none' | undefined;
  /** Structured Text files or folders, in place of the scenario's. */
  readonly program?: readonly string[] | undefined;
  /** The way to a real PLC's Modbus server, opened when it is first used. */
  readonly plcServer?: (() => Link) | undefined;
  /** In place of `compileProgram`, for coverage and mutation. */
  readonly compileProgram?: typeof compileProgram | undefined;
}

/** The scenario's `plc:` map; an empty one if it has none. */
export function plcEntry({ root }: Scenario): Entry {
  const entry = root.get('plc');
  if (entry.exists && entry.content !== 'none' && entry.content !== 'external') {
    if (!entry.isMap) throw entry.error('plc must be none, external, or a map such as { program: control.st }');
    entry.parse(plcSchema, 'plc');
    return entry;
  }
  return Entry.of({}, entry.at);
}

function programSources(plc: Entry, swap: readonly string[] | undefined): SourceFile[] {
  const named = plc.get('program').items.map(({ path, at }) => ({ path, namedAt: at }));
  const paths = swap?.length ? swap.map((path) => ({ path })) : named;
  if (paths.length === 0)
    throw plc.error('the built-in PLC needs a program: add plc: { program: FILE }, or use --program');
  return loadSources(paths);
}

export function compileProgram(
  plc: Entry,
  swap: readonly string[] | undefined,
  build = compile,
): CompiledProgram & { files: string[] } {
  const sources = programSources(plc, swap);
  return {
    ...build(sources, { dialect: plc.parse(plcSchema, 'plc').dialect }),
    files: sources.map(({ file }) => file),
  };
}

/** The built-in PLC's links, one for each node. */
interface Wires {
  readonly links: readonly Link[];
  tick(): void;
  summary?(): object;
}

function directLinks({ nodes }: Rack): Wires {
  const links = nodes.map(({ door }) => new DirectLink(door));
  return { links, tick: inOrder(stagesFor(links, (link) => link.tick())) };
}

interface Surroundings {
  readonly rack: Rack;
  readonly clock: Clock;
  readonly seed: number;
}

/** The PLC's side of a bench: the built-in one, the memory of a real one, or nothing. */
export class Controller {
  readonly kind: 'builtin' | 'external' | 'none';
  readonly builtin: SoftPlc | undefined;
  readonly remote: RemoteMemory | undefined;
  /** The files that the built-in PLC runs. */
  readonly programFiles: readonly string[] = [];
  /** Where the program may not behave as it does on a real controller. */
  readonly warnings: readonly Problem[] = [];
  private readonly entry: Entry;
  private readonly wires: Wires | undefined;

  constructor(scenario: Scenario, options: ControllerOptions, { rack, clock, seed }: Surroundings) {
    this.entry = plcEntry(scenario);
    const hasProgram = Boolean(options.program?.length) || this.entry.fields.has('program');
    const written = hasProgram ? 'builtin' : scenario.root.get('plc').content === 'none' ? 'none' : 'external';
    this.kind = options.plc ?? written;
    if (this.kind === 'builtin') {
      const network = scenario.root.get('network');
      this.wires = network.exists ? networkLinks(network, rack, clock, seed) : directLinks(rack);
      const stations = rack.nodes.map(({ name, door }, index) => ({
        name,
        device: door.device,
        link: this.wires!.links[index]!,
      }));
      const compiled = (options.compileProgram ?? compileProgram)(this.entry, options.program);
      this.programFiles = compiled.files;
      this.warnings = compiled.warnings;
      this.builtin = new SoftPlc(compiled, this.entry, stations, clock);
    }
    if (!this.builtin && scenario.root.get('network').exists) {
      throw scenario.root
        .get('network')
        .error('"network" models the way to the built-in PLC, which this run does not use');
    }
    if (this.kind === 'external' && options.plcServer) this.remote = new RemoteMemory(options.plcServer, clock);
  }

  /** The figures of the scenario's `network`, if it has one. */
  get network(): object | undefined {
    return this.wires?.summary?.();
  }

  /** Where a `type: plc` alias lives. */
  memoryCell({ at, external }: AliasOptions, entry: Entry, written: boolean): { cell: MemoryCell; isBit: boolean } {
    const address = at === undefined ? undefined : parseAddress(at);
    if (at !== undefined && address?.size !== 'X' && address?.size !== 'W') {
      throw entry.get('at').error(`"at" must be a bit or a word of PLC memory, such as %QX0.3 or %MW10, not "${at}"`);
    }
    if (!address && (this.builtin || !external)) throw entry.error('"at" is missing');
    if (this.builtin) return { cell: new LocalCell(this.builtin, address!), isBit: address!.size === 'X' };
    if (this.kind === 'none') throw entry.error('an alias of type plc needs a PLC, and this run has none');
    if (!this.remote) throw entry.error('on a real PLC, an alias of type plc needs --plc-server HOST:PORT');

    const place = external ?? serverAddressOf(address!);
    if (!place) throw entry.error(`OpenPLC's map does not show ${at}; add external: { table, address }`);
    if (written && (place.table === 'discrete' || place.table === 'input')) {
      throw entry.error(`a master cannot write the PLC's ${place.table} table, so this alias cannot be an input`);
    }
    return { cell: this.remote.cell(place, entry.at), isBit: place.table === 'coil' || place.table === 'discrete' };
  }

  /** Once the aliases are declared: offers `plc.` names, ties bound variables and plans the polls. */
  connect(signals: SignalTable, wiring: Wiring): void {
    const { builtin } = this;
    const byPath = new Map<string, Signal>();
    const find = (name: string, at: SourcePosition | undefined): Signal | undefined => {
      if (!name.startsWith('plc.')) return undefined;
      if (!builtin) throw new UserError(`only the built-in PLC has "${name}"; mark the step "only: builtin"`, at);
      const known = byPath.get(name.toLowerCase());
      if (known) return known;
      const variable = builtin.program.variable(name.slice('plc.'.length), at);
      const signal = new Signal({ name, role: 'plc', digital: variable.digital });
      wiring.joinPlc(new VariablePoint(signal, variable, builtin));
      byPath.set(name.toLowerCase(), signal);
      return signal;
    };
    signals.addSource({ find, names: () => [] });

    const bound = [...this.entry.get('bind').fields];
    builtin?.connect(bound.map(([path, entry]) => tieVariable(path, entry, builtin, signals, wiring)));
  }

  tick(): void {
    this.wires?.tick();
    this.builtin?.tick();
    this.remote?.tick();
  }
}
