import { z } from 'zod';
import { suggest } from '../core/errors.ts';
import { Entry } from '../files/entry.ts';
import { Expansion } from '../files/expansion.ts';
import { literalSchema } from './literal.ts';
import { substitute } from './steps/macros.ts';

const MOST_CASES = 1000;

const valuesSchema = z.union([
  z.array(z.union(literalSchema.options, { error: 'a number, text, true or false' })).min(1),
  z.strictObject({ from: z.int(), to: z.int() }),
]);

export const matrixSchema = z
  .record(z.string().regex(/^[A-Za-z_]\w*$/, { error: 'a name of letters, digits and _' }), valuesSchema)
  .describe('One run for each combination of these values, which take the place of $name; "seed" also sets the seed');

function valuesOf(name: string, written: Entry): readonly Entry[] {
  if (written.isList) {
    const seen = new Set<string>();
    for (const value of written.items) {
      const text = String(value.content);
      if (seen.has(text)) throw value.error(`the matrix gives "${name}" the value ${text} twice`);
      seen.add(text);
    }
    return written.items;
  }
  const { from, to } = written.value as { from: number; to: number };
  if (to < from) throw written.error(`"${name}" counts upwards, so "to" must be at least ${from}, not ${to}`);
  return Array.from({ length: to - from + 1 }, (_, step) => new Entry(from + step, written.at));
}

const mapFields = (map: Entry, change: (key: string, value: Entry) => Entry): Entry =>
  map.isMap ? new Entry(new Map([...map.fields].map(([key, value]) => [key, change(key, value)])), map.at) : map;

/** One combination of a matrix's values. */
export class MatrixCase {
  private readonly used = new Set(['seed']);

  /** All the cases of a matrix share one `expansion`. */
  constructor(
    private readonly values: ReadonlyMap<string, Entry>,
    private readonly expansion: Expansion,
  ) {}

  /** What follows the scenario's name. It depends on the values alone, so other cases may come and go. */
  get suffix(): string {
    return `[${[...this.values].map(([name, { content }]) => `${name}=${content}`).join(',')}]`;
  }

  get seed(): Entry | undefined {
    return this.values.get('seed');
  }

  /** A file of the scenario, with this case's values in it. */
  fill(file: Entry): Entry {
    return mapFields(file, (key, part) => {
      if (key === 'macros') return mapFields(part, (_, macro) => this.fillMacro(macro));
      return this.substitute(part, () => false);
    });
  }

  /** Such a parameter would name cases for values that were never tried. */
  refuseUnused(matrix: Entry): void {
    for (const [name, values] of matrix.fields) {
      if (!this.used.has(name))
        throw values.error(`nothing uses "${name}" of the matrix; write $${name} where it belongs`);
    }
  }

  private fillMacro(macro: Entry): Entry {
    const params = macro.get('params');
    const own = params.isList ? params.items.map(({ content }) => content) : [...params.fields.keys()];
    return this.substitute(macro, (name) => own.includes(name) || !this.values.has(name));
  }

  /** A name that `stays` is left for its macro to fill in. */
  private substitute(part: Entry, stays: (name: string) => boolean): Entry {
    const argument = (name: string, place: Entry) => {
      if (stays(name)) return new Entry(`\${${name}}`, place.at);
      const value = this.values.get(name);
      if (!value) throw place.error(`the matrix has no parameter "${name}"; ${suggest(name, this.values.keys())}`);
      this.used.add(name);
      return value;
    };
    return substitute(part, argument, this.expansion);
  }
}

/** Every combination, with the last parameter changing fastest. */
export function casesOf(matrix: Entry): MatrixCase[] {
  const axes = Object.values(matrix.parse(matrixSchema, 'matrix'));
  if (axes.length === 0) throw matrix.error('the matrix is empty; give it a parameter, such as seed: [1, 2, 3]');
  const size = axes.reduce(
    (cases, axis) => cases * (Array.isArray(axis) ? axis.length : Math.max(1, axis.to - axis.from + 1)),
    1,
  );
  if (size > MOST_CASES) throw matrix.error(`the matrix has ${size} cases, and the most is ${MOST_CASES}`);

  let combinations: [string, Entry][][] = [[]];
  for (const [name, written] of matrix.fields) {
    const values = valuesOf(name, written);
    combinations = combinations.flatMap((earlier) =>
      values.map((value): [string, Entry][] => [...earlier, [name, value]]),
    );
  }
  const expansion = new Expansion('the matrix');
  return combinations.map((combination) => new MatrixCase(new Map(combination), expansion));
}
