import { z } from 'zod';
import { formatDuration } from '../../core/clock.ts';
import { suggest } from '../../core/errors.ts';
import { Entry } from '../../files/entry.ts';
import { duration, oneOrMore, text } from '../../files/schemas.ts';
import { Assertion } from '../checks/assertion.ts';
import { isCondition } from '../checks/condition.ts';
import { ConditionSet, conditionsSchema } from '../checks/condition-set.ts';
import { Evidence } from '../checks/evidence.ts';
import { checkOptions } from '../checks/ledger.ts';
import { literalSchema } from '../literal.ts';
import { probeStep } from './probe-step.ts';
import { type Action, inTurn, type StepContext, type StepKind, stepKind } from './step.ts';

const assertOptions = {
  within: duration.optional().describe('It must come true in this time'),
  not_before: duration.optional().describe('True any earlier is FAIL'),
  for: duration.optional().describe('Once true, it must hold for this long'),
  from: z.union([literalSchema, conditionsSchema]).optional().describe('What the signal must be at the start'),
  since: text.optional().describe('The mark from which the times count'),
  conditions: conditionsSchema.optional(),
  ...checkOptions,
};
const waitOptions = { timeout: duration.optional(), conditions: conditionsSchema.optional(), ...checkOptions };

export const assertSchema = z.object(assertOptions).catchall(literalSchema);

/** Conditions stand beside the options, or under `conditions` if a signal has the name of an option. */
function readConditions(body: Entry, options: object, { rig }: StepContext): ConditionSet {
  const keys = Object.keys(options);
  for (const [key, value] of body.filter((each) => keys.includes(each)).fields) {
    const signal = !body.fields.has('conditions') && rig.signals.find(key);
    if (!signal || !isCondition(signal, value, rig)) continue;
    throw value.error(
      `"${key}" is both an option and a signal; to check the signal, write conditions: { ${key}: ... }`,
    );
  }
  const fields = [...body.filter((key) => !keys.includes(key)).fields, ...body.get('conditions').fields];
  return ConditionSet.parse(new Entry(new Map(fields), body.at), rig, keys);
}

function readFrom(from: Entry, conditions: ConditionSet, { rig }: StepContext): ConditionSet | undefined {
  if (!from.exists) return undefined;
  const forEach = new Entry(new Map(conditions.signals.map(({ name }) => [name, from])), from.at);
  const start = ConditionSet.parse(from.isMap ? from : forEach, rig);
  if (start.hasEdge) throw from.error('"from" takes a value or a range, not an edge');
  return start;
}

function compileAssert(body: Entry, context: StepContext, stepLabel?: string): Action {
  const { rig, marks } = context;
  const options = body.parse(assertSchema, 'assert');
  const { within, not_before: notBefore, for: holdFor, since, link, requirement, label = stepLabel } = options;
  const conditions = readConditions(body, assertOptions, context);
  const from = readFrom(body.get('from'), conditions, context);

  const needsWithin = notBefore !== undefined ? '"not_before"' : from ? '"from"' : conditions.hasEdge && 'an edge';
  if (needsWithin && within === undefined) throw body.error(`${needsWithin} needs a "within" time`);
  if (notBefore !== undefined && notBefore > within!) throw body.error('"not_before" is later than "within"');
  if (conditions.hasEdge && holdFor) throw body.error('an edge lasts one tick, so it cannot hold "for" a time');
  if (since !== undefined && within === undefined && holdFor === undefined) {
    throw body.error('"since" needs a "within" or a "for" time');
  }

  const timed = (words: string, time: number | undefined) => time !== undefined && `${words} ${formatDuration(time)}`;
  const terms = [
    from && `from ${from.text}`,
    timed('within', within),
    timed('not before', notBefore),
    timed('for', holdFor),
    since !== undefined && `since ${since}`,
  ];
  const expected = `${conditions.text} ${terms.filter(Boolean).join(', ')}`.trim();
  const check = context.declare({ kind: 'assert', expected, label, requirement, at: body.at });
  const evidence = new Evidence([...conditions.signals, ...(from?.signals ?? [])], rig, link);
  check.restsOn(evidence);
  const assertion = new Assertion({ conditions, evidence, from, within, notBefore, holdFor }, rig.clock);
  if (since !== undefined) marks.follow(body.get('since'), { assertion, check });

  return {
    start() {
      check.open = true;
      if (since === undefined) assertion.begin();
      else if (!marks.wasPassed(since))
        check.decide({ verdict: 'ERROR', reason: `the mark "${since}" was not set yet` });
    },
    done() {
      if (!check.open) return true;
      if (since === undefined) assertion.watch();
      if (assertion.finding) check.decide(assertion.finding);
      return !check.open;
    },
  };
}

const armStep = (key: 'arm' | 'disarm') =>
  stepKind({ [key]: oneOrMore(text).describe('Invariants, by name') }, (_, entry, { invariants }) =>
    inTurn(
      entry.get(key).items.map((item) => {
        const name = String(item.content);
        const invariant = invariants.find((each) => each.name === name);
        const known = invariants.flatMap((each) => each.name ?? []);
        if (!invariant) throw item.error(`unknown invariant "${name}"; ${suggest(name, known)}`);
        return () => invariant.arm(key === 'arm');
      }),
    ),
  );

export const CHECK_STEPS: Readonly<Record<string, StepKind>> = {
  assert: stepKind({ assert: assertSchema, label: checkOptions.label }, ({ label }, entry, context) =>
    compileAssert(entry.get('assert'), context, label),
  ),

  wait_until: stepKind(
    {
      wait_until: z.object(waitOptions).catchall(literalSchema),
      timeout: waitOptions.timeout,
      label: checkOptions.label,
    },
    (step, entry, context) => {
      const { timeout: within = step.timeout, label = step.label, link, requirement } = step.wait_until;
      if (within === undefined)
        throw entry.error('wait_until needs a "timeout", or a silent PLC would hold it for ever');
      const conditions = readConditions(entry.get('wait_until'), waitOptions, context);
      const expected = `${conditions.text} within ${formatDuration(within)}`;
      const check = context.declare({ kind: 'wait_until', expected, label, requirement, at: entry.at });
      const evidence = new Evidence(conditions.signals, context.rig, link);
      check.restsOn(evidence);
      const assertion = new Assertion({ conditions, evidence, within }, context.rig.clock);
      return {
        start() {
          check.open = true;
          assertion.begin();
        },
        done() {
          if (!assertion.watch()) return false;
          check.decide(assertion.finding!);
          if (assertion.finding!.verdict !== 'PASS') context.endSequence();
          return true;
        },
      };
    },
  ),

  mark: stepKind({ mark: text.describe('Names this moment, for since:') }, ({ mark }, _, { marks }) => ({
    start: marks.declare(mark),
  })),

  arm: armStep('arm'),
  disarm: armStep('disarm'),

  report: stepKind(
    { report: z.enum(['PASS', 'FAIL', 'ERROR']).describe('PASS changes nothing'), label: checkOptions.label },
    ({ report: verdict, label }, { at }, context) => {
      if (verdict === 'PASS') return {};
      const check = context.declare({ kind: 'report', expected: 'this step is never reached', label, at });
      return { start: () => check.decide({ verdict, reason: `the scenario reported ${verdict}` }) };
    },
  ),

  probe: probeStep,
};
