import { expect, test } from 'vitest';
import type { DialectName } from '../../src/st/index.ts';
import { program, start } from './plc.ts';

const VARIABLES = `ok : BOOL; s : STRING := 'aab'; w : WORD := 16#FFFF; t : TIME := T#1s500ms; u : ULINT := 2;
  n : DINT; twice : Bump;`;
const OTHERS = `FUNCTION_BLOCK Bump VAR_IN_OUT va : DINT; vb : DINT; END_VAR va := va + 1; vb := vb + 10; END_FUNCTION_BLOCK
  FUNCTION bumped : DINT VAR_IN_OUT va : DINT; vb : DINT; END_VAR va := va + 1; vb := vb + 10; bumped := va; END_FUNCTION`;

const run = (body: string, dialect?: DialectName) => start(program(VARIABLES, body, OTHERS), { dialect }).scan();

// The last column is what OpenPLC v3 gave.
test.each([
  ["s = 'a'", 'FALSE', 'TRUE'],
  ["s > 'aa'", 'TRUE', 'FALSE'],
  ["s < 'b'", 'TRUE', 'TRUE'],
  ["LEN(MAX('a', s))", '3', '1'],
  ["LEN(LIMIT('a', s, 'b'))", '3', '1'],
  ["FIND(s, 'xy')", '0', '4'],
  ["FIND(s, 'ab')", '2', '4'],
  ["FIND(s, 'x')", '0', '0'],
  ["FIND(s, 'b')", '3', '3'],
  ["LEN(REPLACE(s, 'xyz', 1, 1))", '5', '3'],
  ['(NOT w) = 16#0', 'TRUE', 'FALSE'],
  ['LEN(s) - 5 < 0', 'TRUE', 'FALSE'],
  ['LEN(s) - 5 < -1', 'TRUE', 'TRUE'],
  ['t * 4 > T#5s', 'TRUE', 'TRUE'],
  ['t * 5 > T#3s', 'TRUE', 'FALSE'],
  ['TIME_TO_LREAL(T#2s728ms)', '2.728', '2.7279999999999998'],
  ['u * 18446744073709551611 / 7', '2635249153387078800', '5270498306774157603'],
])('%s is %s by the standard and %s on OpenPLC', (code, standard, openplc) => {
  expect(run(`ok := (${code}) = ${standard};`).get('ok')).toBe(1);
  expect(run(`ok := (${code}) = ${openplc};`, 'openplc').get('ok')).toBe(1);
});

test.each([
  ['twice(vb := n, va := n);', 11, 10],
  ['ok := bumped(vb := n, va := n) > 0;', 11, 10],
])('%s reaches one variable by reference, but OpenPLC copies it back in declared order', (body, standard, openplc) => {
  expect([run(body).get('n'), run(body, 'openplc').get('n')]).toEqual([standard, openplc]);
});

test.each([
  ["FIND(s, 'x')", 'n', 'often gives a position where there is no match'],
  ["REPLACE(s, 'xy', 1, 1)", 's', 'inserts no more characters than it removes'],
  ["s = ''", 'ok', 'stops at the end of the shorter string'],
  ['(NOT w OR 1) = 1', 'ok', 'compares the result of NOT with 32 bits inverted'],
  ['LEN(s) - 5 < 0', 'ok', 'takes the length as unsigned, so the difference is never negative'],
  ['t * n', 't', 'overflows once the fraction of a second times the factor passes 2.147 s'],
])('%s warns unless another controller than OpenPLC is chosen', (code, target, defect) => {
  const warnings = (dialect?: DialectName) =>
    run(`${target} := ${code};`, dialect).compiled.warnings.map(({ message }) => message);
  expect(warnings()).toEqual([
    `${code} follows the standard here, but OpenPLC v3 ${defect}; "dialect: openplc" runs it that way`,
  ]);
  expect(warnings('openplc')).toEqual([`${code} runs as on OpenPLC v3, which ${defect}`]);
  expect([warnings('standard'), warnings('codesys')]).toEqual([[], []]);
});
