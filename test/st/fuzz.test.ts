import { fileURLToPath } from 'node:url';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RunError, UserError } from '../../src/core/errors.ts';
import { type CompileOptions, loadSources, type SourceFile } from '../../src/st/index.ts';
import { program, start } from './plc.ts';

const SEED = 61131;

/** Any error but these two is a bug of ours. */
function outcome(sources: string | SourceFile[], options?: CompileOptions): string {
  try {
    start(sources, options).scan(2).restart('warm');
    return 'ran';
  } catch (error) {
    if (error instanceof UserError || error instanceof RunError) return error.name;
    throw error;
  }
}

async function outcomesOf<T>(
  arbitrary: fc.Arbitrary<T>,
  numRuns: number,
  run: (value: T) => string,
): Promise<string[]> {
  const seen = new Set<string>();
  await fc.assert(
    fc.property(arbitrary, (value) => void seen.add(run(value))),
    { seed: SEED, numRuns },
  );
  return [...seen].sort();
}

const oneOf = (list: string) => fc.constantFrom(...list.trim().split(/\s+/));

test('no text crashes the compiler', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    oneOf(`PROGRAM FUNCTION FUNCTION_BLOCK METHOD PROPERTY GET TYPE STRUCT VAR VAR_GLOBAL END_VAR END_TYPE CONFIGURATION
      TASK IF CASE OF ARRAY x INT : ; := ( ) [ ] .. , (* *) { } ' # % T# 1 < >`),
  );
  expect(await outcomesOf(fc.array(piece, { size: 'medium' }), 1000, (pieces) => outcome(pieces.join(' ')))).toContain(
    'UserError',
  );
});

test.each(['../../bench/scan.st', '../fixtures/st/twincat', '../fixtures/st/tank.xml'])(
  'nor does damage to %s',
  async (path) => {
    const files = loadSources([{ path: fileURLToPath(new URL(path, import.meta.url)) }]);
    const index = fc.noBias(fc.nat());
    const seen = await outcomesOf(
      fc.tuple(index, index, index, fc.boolean(), fc.boolean()),
      120,
      ([which, at, from, deletes, library]) => {
        const damaged = files.map(({ file, text }, position) => {
          const pieces = text.split(/\b/);
          if (position === which % files.length)
            pieces[at % pieces.length] = deletes ? '' : pieces[from % pieces.length]!;
          return { file, text: pieces.join('') };
        });
        return outcome(damaged, { library });
      },
    );
    expect(seen).toEqual(expect.arrayContaining(['UserError', 'ran']));
  },
);

test('an expression that mixes any types is refused, faults or runs', async () => {
  const variables = `b : BOOL; i : INT := -3; u : UDINT := 7; l : LINT := 5; w : LWORD; r : REAL := 2.5; t : TIME := T#1s;
    dt : DT; s : STRING(4); e : (One, Two); n : SINT(1..5); a : ARRAY[0..1] OF INT; f : TON; p : POINTER TO INT;`;
  const variable = oneOf('b i u l w r t dt s e n a f p');
  const { expression } = fc.letrec<{ expression: string }>((tie) => {
    const inner = tie('expression');
    const call = (names: string, count: number) =>
      fc
        .tuple(oneOf(names), fc.array(inner, { minLength: count, maxLength: count }))
        .map(([name, args]) => `${name}(${args})`);
    return {
      expression: fc.oneof(
        { maxDepth: 2 },
        fc.oneof(variable, oneOf("0 1 -1 1.5 18446744073709551615 'x' TRUE Two NULL p^ a[l] w.63 %IL0")),
        fc.tuple(inner, oneOf('+ - * / MOD ** = < AND OR XOR'), inner).map((parts) => `(${parts.join(' ')})`),
        call('- NOT ABS SQRT TRUNC LEN ADR TO_BOOL TO_INT TO_LINT TO_REAL TO_TIME TO_DATE TO_STRING TO_BCD', 1),
        call('MIN SHL ROR LEFT CONCAT', 2),
        call('SEL MUX LIMIT', 3),
      ),
    };
  });
  const dialect = fc.constantFrom('standard', 'openplc', 'codesys');
  const seen = await outcomesOf(
    fc.noBias(fc.tuple(variable, expression, fc.boolean(), dialect)),
    2000,
    ([target, value, stores, name]) =>
      outcome(program(variables, stores ? `${target} := ${value};` : `s := TO_STRING(${value});`), { dialect: name }),
  );
  expect(seen).toEqual(['RunError', 'UserError', 'ran']);
});
