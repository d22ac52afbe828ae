import { formatValue } from '../../core/signals.ts';
import type { PlcVariable, ProgramInstance } from '../../st/index.ts';
import type { PlcVariablesView } from './views.ts';

const REAL_DIGITS = 7;
const MOST_SHOWN = 500;
/** A program may hold an array of millions. Any element can still be read and set by its path. */
const MOST_SEARCHED = 50_000;

function textOf({ digital, enumValues }: PlcVariable, type: string, value: number): string {
  if (digital) return value ? 'TRUE' : 'FALSE';
  const member = [...(enumValues ?? [])].find(([, each]) => each === value);
  const unit = /^L?TIME$/.test(type) ? 'ms' : undefined;
  const shown = type === 'REAL' ? Number(value.toPrecision(REAL_DIGITS)) : value;
  return member?.[0] ?? formatValue({ name: '', role: 'plc', digital, unit }, shown);
}

/** The variables of the built-in PLC, listed on first use. */
export class PlcVariables {
  private listed: { path: string; type: string; variable?: PlcVariable }[] | undefined;

  constructor(private readonly program: ProgramInstance | undefined) {}

  view(search = ''): PlcVariablesView {
    this.listed ??= this.list();
    const wanted = search.toLowerCase();
    const matching = this.listed.filter(({ path }) => path.toLowerCase().includes(wanted));
    const variables = matching.slice(0, MOST_SHOWN).map((item) => {
      const { path, type } = item;
      item.variable ??= this.program!.variable(path);
      const { digital, constant } = item.variable;
      const value = item.variable.get();
      const text = textOf(item.variable, type, value);
      return { path, type, digital, value: Number.isFinite(value) ? value : null, text, settable: !constant };
    });
    return { variables, omitted: matching.length - variables.length };
  }

  private list(): { path: string; type: string }[] {
    const listed = [];
    for (const variable of this.program?.variables() ?? []) if (listed.push(variable) === MOST_SEARCHED) break;
    return listed;
  }
}
