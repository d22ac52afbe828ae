import type { CheckResult } from '../core/events.ts';
import { particulars } from './describe.ts';
import type { RunResult } from './result.ts';
import { xmlDocument } from './xml.ts';

function testCase(check: CheckResult, suite: string): object {
  const element = { FAIL: 'failure', ERROR: 'error', 'NOT RUN': 'error', SKIPPED: 'skipped', PASS: undefined }[
    check.verdict
  ];
  const details = particulars(check).map(([name, text]) => `${name}: ${text}`);
  return {
    '@name': check.label,
    '@classname': suite,
    '@time': (check.reactionMs ?? 0) / 1000,
    ...(element && { [element]: { '@message': check.reason, '@type': check.verdict, '#text': details.join('\n') } }),
  };
}

const problemCase = (name: string, suite: string, type: 'FAIL' | 'ERROR', message: string): object => ({
  '@name': name,
  '@classname': suite,
  [type === 'FAIL' ? 'failure' : 'error']: { '@message': message, '@type': type },
});

const countOf = (cases: readonly object[], element: string): number => cases.filter((each) => element in each).length;

const totalsOf = (name: string, cases: readonly object[]) => ({
  '@name': name,
  '@tests': cases.length,
  '@failures': countOf(cases, 'failure'),
  '@errors': countOf(cases, 'error'),
});

const testSuite = (name: string, cases: readonly object[], simTimeMs: number) => ({
  ...totalsOf(name, cases),
  '@skipped': countOf(cases, 'skipped'),
  '@time': simTimeMs / 1000,
  testcase: cases,
});

function suiteOfRun({ name, checks, errors, verdict, reason, simTimeMs }: RunResult) {
  const cases = checks.map((check) => testCase(check, name));
  // A CI server reads only the cases, so a run that did not pass must have one that did not.
  if (errors.length > 0 || (verdict === 'ERROR' && countOf(cases, 'error') === 0)) {
    cases.push(problemCase('the run completes', name, 'ERROR', reason));
  }
  return testSuite(name, cases, simTimeMs);
}

export const junitXml = (result: RunResult): string => documentOf(result.name, [suiteOfRun(result)]);

/** A test suite for each run, and one more for whatever is wrong with the whole. */
export function suiteJunitXml(
  name: string,
  results: readonly RunResult[],
  { errors, gaps }: { errors: readonly string[]; gaps: readonly string[] },
): string {
  const problems = [
    ...errors.map((error) => problemCase(`the suite is complete: ${error}`, name, 'ERROR', error)),
    ...gaps.map((gap) => problemCase(`traceability: ${gap}`, name, 'FAIL', gap)),
  ];
  return documentOf(name, [...results.map(suiteOfRun), ...(problems.length > 0 ? [testSuite(name, problems, 0)] : [])]);
}

function documentOf(name: string, testsuite: readonly ReturnType<typeof testSuite>[]): string {
  const totals = totalsOf(
    name,
    testsuite.flatMap(({ testcase }) => testcase),
  );
  return xmlDocument({ testsuites: { ...totals, testsuite } });
}
