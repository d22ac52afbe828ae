import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plantFailure, plantRig } from './plant-rig.ts';

const variables = { a: 6, b: 4, 'tank-2.level': 9, flöde: 2 };
const computing = (source: string) => ({
  plant: `sum:\n  type: expression\n  input: ${JSON.stringify(source)}\n  output: x`,
  variables,
});

test.each<[string, number]>([
  ['1 + 2 * 3 - 8 / 4', 5],
  ['(a + b) * -0.5e1', -50],
  ['a - b - 1', 1],
  ['a-b', 2],
  ['a MOD b + 7 % 4', 5],
  ['-2 ** 2 + 2 ** 3 ** 2 + 2 ** -1', 508.5],
  ['(a = 6) + (a == 6) + (a <> b) + (a != b) + (a >= 6) + (a <= 5) + (a < b) + (a > b)', 6],
  ['a > 5 AND NOT (b > 5)', 1],
  ['a > 5 && !b', 0],
  ['ON or OFF and OFF', 1],
  ['false || a & b', 1],
  ['a xor b', 0],
  ['a < b ? 1 : b = 4 ? 2 : 3', 2],
  ['IF a > b THEN 10 ELSE 20', 10],
  ['y = 0 ? 0 : a / y', 0],
  ['y <> 0 and a / y > 1', 0],
  ['min(a, b, 5) + MAX(a, b) + abs(-1)', 11],
  ['clamp(a, 0, 5) + limit(7, a, 9) + sel(ON, 100, 200)', 212],
  ['sqrt(16) + pow(2, 3) + ln(exp(2)) + log10(1000)', 17],
  ['sin(pi / 2) + cos(0) + atan2(0, 1)', 2],
  ['floor(-1.5) + ceil(1.2) + round(2.6) + trunc(-1.7) + sign(-9)', 1],
  ['DI0.1 + wear + tank-2.level * flöde', 19.5],
  ['time', 0.5],
  ['1h30min + T#250ms', 5400.25],
])('%s is %d', (source, value) => {
  expect(plantRig(computing(source)).at(0.5, 'x')).toBe(value);
});

test('a parameter is read anew on each tick', () => {
  const rig = plantRig(computing('100 * wear'));
  expect(rig.at(0, 'x')).toBe(50);
  rig.wear.value = 0.25;
  expect(rig.at(0.1, 'x')).toBe(25);
});

test.each([
  ['', 'expected a number, a name or "(", but found the end'],
  ['a +', 'expected a number, a name or "(", but found the end'],
  ['a b', 'expected an operator, but found "b"'],
  ['(a', 'expected ")", but found the end'],
  ['if a then b', 'expected "else", but found the end'],
  ['1,5', 'expected an operator, but found ","'],
  ['2a', '"2a" has no meaning here'],
  ['a ^ 2', '"^" has no meaning here; a power is written **'],
  ['a; b', '";" has no meaning here'],
  ['1e999', '1e999 is too large'],
  ['1 < a < 5', 'join two comparisons with "and"'],
  ['not a > 5', '"not" before a comparison needs brackets: not (a > b)'],
  ['sqr(a)', 'unknown function "sqr"; did you mean "sqrt"?'],
  ['log(a)', 'unknown function "log"; write ln or log10'],
  ['abs(a, b)', 'abs takes 1 value, not 2'],
  ['min(a)', 'min takes at least 2 values, not 1'],
  [`${'('.repeat(60)}1${')'.repeat(60)}`, 'it is nested more than 50 deep'],
  [`${'1+'.repeat(600)}1`, 'it has more than 400 parts'],
])('bad expression %# is refused at load', (source, message) => {
  expect(plantFailure(computing(source))).toBe(`UserError: plant.yaml:3: input of block sum: ${message}`);
});

test('the longest expression allowed runs', () => {
  expect(plantRig(computing(`${'a+'.repeat(199)}a`)).at(0, 'x')).toBe(1200);
});

test('an unknown name gets a suggestion', () => {
  expect(plantFailure(computing('1 + swich'))).toBe(
    'UserError: plant.yaml:3: unknown signal "swich"; did you mean "switch"?',
  );
});

test.each([
  ['time', '"time" is both a built-in name and a signal; rename one'],
  ['wear', '"wear" is both a signal and a parameter; rename one'],
])('"%s" with two meanings is refused', (name, message) => {
  expect(plantFailure({ ...computing(name), variables: { [name]: 0 } })).toBe(
    `UserError: plant.yaml:3: input of block sum: ${message}`,
  );
});

test.each([
  ['a / (time - 0.5)', 'infinite at 500 ms'],
  ['sqrt(-a) > 1', 'not a number at 0 ms'],
  ['min(a / y, 1)', 'infinite at 0 ms'],
])('%s ends the run', (source, message) => {
  expect(plantFailure(computing(source))).toBe(`RunError: plant.yaml:3: input of block sum is ${message}`);
});

test('any jumble of parts either runs or gets a message of ours', async () => {
  const parts = 'a b 1 2.5 ( ) , + - * ** / % < = ! not and ? : if then else min constructor " \\ $ [ ]'.split(' ');
  const jumbles = await fc.sample(fc.array(fc.constantFrom(...parts), { maxLength: 7 }), { seed: 3, numRuns: 400 });
  const outcomes = jumbles.map((jumble) => plantFailure(computing(jumble.join(' '))));
  expect(outcomes.filter((outcome) => !/^(no error$|(User|Run)Error: plant.yaml:3: )/.test(outcome))).toEqual([]);
});
