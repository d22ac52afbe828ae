import { z } from 'zod';
import { formatDuration, MINUTE, type Microseconds, toMs } from '../../core/clock.ts';
import type { Finding, PersonsAnswer } from '../../core/events.ts';
import { positiveDuration, text } from '../../files/schemas.ts';
import { Assertion } from '../checks/assertion.ts';
import { ConditionSet, conditionsSchema } from '../checks/condition-set.ts';
import { Evidence } from '../checks/evidence.ts';
import { type Check, checkOptions } from '../checks/ledger.ts';
import type { Prompt, Question } from '../prompt-desk.ts';
import { type Action, type StepContext, type StepKind, stepKind } from './step.ts';
import { Track } from './track.ts';

const DEFAULT_TIMEOUT = 10 * MINUTE;
const NOBODY: Finding = {
  verdict: 'ERROR',
  reason: 'there is nobody to answer: run it in a terminal or with --web-port, or give the step "builtin" steps',
};

const promptKeys = {
  prompt: text.describe('What a person is asked, in the terminal and the browser'),
  until: conditionsSchema.optional().describe('What shows that it was done'),
  confirm: z.literal(true).optional().describe('The person answers yes or no'),
  timeout: positiveDuration.optional().describe('10min unless given'),
  builtin: z.array(z.unknown()).optional().describe('Steps that stand in for the person on the built-in PLC'),
  ...checkOptions,
};

interface Terms {
  readonly prompt: Omit<Prompt, 'id' | 'deadlineMs'>;
  readonly timeout: Microseconds;
  readonly check: Check;
  /** Undefined for a `confirm`. */
  readonly assertion: Assertion | undefined;
}

const describeAnswer = ({ answer, name, via, time }: PersonsAnswer): string =>
  `${name} answered ${answer} at ${time} (${via})`;

/** What follows a deed that was not done, or a question that nobody heard, would prove nothing. */
function conclude({ check, assertion }: Terms, finding: Finding, { endSequence }: StepContext): void {
  check.decide(finding);
  if (finding.verdict === 'ERROR' || (assertion && finding.verdict !== 'PASS')) endSequence();
}

function withAnswer(finding: Finding, answer: PersonsAnswer | undefined): Finding {
  if (!answer) return finding;
  return { ...finding, actual: [finding.actual, describeAnswer(answer)].filter(Boolean).join('; '), answer };
}

function askPerson(terms: Terms, context: StepContext): Action {
  const { prompt, timeout, check, assertion } = terms;
  const { prompts, rig } = context;
  const unanswered: Finding = { verdict: 'ERROR', reason: `nobody answered within ${formatDuration(timeout)}` };
  let question: Question | undefined;
  let deadline = 0;
  prompts.needed = true;

  const weigh = ({ answer, seen }: Question): Finding | undefined => {
    if (answer?.answer === 'no') return { verdict: 'FAIL', reason: 'the answer was no' };
    if (answer && !assertion) return { verdict: 'PASS' };
    if (!answer && !prompts.attended) return NOBODY;
    if (!assertion) return rig.clock.now >= deadline ? unanswered : undefined;
    assertion.watch();
    const { finding } = assertion;
    // What the PLC does about a request that reached nobody is neither to its credit nor its fault.
    return finding && !seen ? { ...finding, verdict: 'ERROR', reason: 'nobody was shown the prompt' } : finding;
  };

  return {
    start() {
      check.open = true;
      deadline = rig.clock.now + timeout;
      assertion?.begin();
      question = prompts.ask({ ...prompt, deadlineMs: toMs(deadline) });
    },
    done() {
      const finding = weigh(question!);
      if (!finding) return false;
      prompts.withdraw(question!);
      conclude(terms, withAnswer(finding, question!.answer), context);
      return true;
    },
  };
}

function standIn(terms: Terms, steps: Track, context: StepContext): Action {
  const { check, assertion } = terms;
  if (!assertion) check.skip('no person confirmed it: its "builtin" steps ran instead');
  return {
    start() {
      steps.rewind();
      if (!assertion) return check.announce();
      check.open = true;
      assertion.begin();
    },
    done() {
      if (check.open && assertion!.watch()) {
        const finding = assertion!.finding!;
        conclude(terms, { ...finding, actual: `${finding.actual}; "builtin" steps stood in for the person` }, context);
        if (finding.verdict !== 'PASS') return true;
      }
      return steps.advance() && !check.open;
    },
  };
}

export const PROMPT_STEPS: Readonly<Record<string, StepKind>> = {
  prompt: stepKind(promptKeys, (step, entry, context) => {
    const { prompt: text, timeout = DEFAULT_TIMEOUT, label = text, requirement, link } = step;
    const { rig } = context;
    if ((step.until === undefined) === (step.confirm === undefined)) {
      throw entry.error('a prompt takes either "until", with what shows that it was done, or "confirm: true"');
    }
    const conditions = step.until && ConditionSet.parse(entry.get('until'), rig);
    const outcome = `${conditions?.text ?? 'a person answers yes'} within ${formatDuration(timeout)}`;
    const expected = label === text ? outcome : `"${text}": ${outcome}`;
    const check = context.declare({ kind: 'prompt', expected, label, requirement, at: entry.at });
    const evidence = new Evidence(conditions?.signals ?? [], rig, link);
    check.restsOn(evidence);
    const terms: Terms = {
      prompt: conditions ? { text, kind: 'until', until: conditions.text } : { text, kind: 'confirm' },
      timeout,
      check,
      assertion: conditions && new Assertion({ conditions, evidence, within: timeout }, rig.clock),
    };
    if (step.builtin === undefined || rig.controller === 'external') return askPerson(terms, context);
    return standIn(terms, new Track(context.compile(entry.get('builtin')), rig.events), context);
  }),
};
