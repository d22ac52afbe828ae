import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CheckResult } from '../../src/core/events.ts';
import type { ScenarioView } from '../../src/web/api.ts';
import { call, download } from '../client.ts';
import { formatInstant, plural } from '../format.ts';
import { Badge, VerdictBadge } from '../parts/badge.tsx';
import { Button } from '../parts/buttons.tsx';
import { Card, Empty } from '../parts/card.tsx';
import { useCell } from '../state/cell.ts';
import { useBench, useLocked, useStore, useTopic } from '../state/hooks.ts';

const REPORT = 'report.html';

function findingOf({ reason, actual, reactionMs, alreadyTrue }: CheckResult): string {
  const timing = alreadyTrue ? 'already true' : reactionMs !== undefined && `after ${reactionMs} ms`;
  return [actual, timing, reason].filter(Boolean).join('; ');
}

// Not a Grid: the reason for a failure has to be read whole.
function Checks({ run: { state, checks } }: { run: ScenarioView }) {
  const body = useRef<HTMLTableSectionElement>(null);
  const inTime = checks.toSorted((a, b) => (a.atMs ?? Number.MAX_VALUE) - (b.atMs ?? Number.MAX_VALUE));
  // The newest check while the run goes on, and then the first that spoilt it.
  const inView =
    state === 'running' ? checks.length - 1 : inTime.findIndex(({ verdict }) => !['PASS', 'SKIPPED'].includes(verdict));
  useLayoutEffect(() => void body.current!.rows[inView]?.scrollIntoView({ block: 'nearest' }), [inView]);
  return (
    <div class="grid wrapping">
      <table aria-label="Checks">
        <thead>
          <tr>
            {['Verdict', 'At', 'Check', 'Expected', 'Found'].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body}>
          {inTime.map((check, index) => (
            <tr key={index}>
              <td>
                <VerdictBadge verdict={check.verdict} />
              </td>
              <td class="mono muted">{check.atMs !== undefined && formatInstant(check.atMs)}</td>
              <td title={check.source}>
                {check.label} <span class="muted">{check.requirements?.join(', ')}</span>
              </td>
              <td class="muted">{check.expected}</td>
              <td>{findingOf(check)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Summary({ run }: { run: ScenarioView }) {
  const store = useStore();
  const live = useCell(store.link) === 'live';
  const { state, name, file, step, progress, checks, checkCount, verdict, reason, files } = run;
  const failed = checks.filter((check) => check.verdict === 'FAIL').length;
  const save = (name: string) => store.attempt(download('GET /api/scenario/files/:name', { params: { name } }));
  return (
    <div class="run-summary">
      <div class="row">
        <span class="verdict" role="status">
          {state === 'finished' && verdict && <VerdictBadge verdict={verdict} />}
          {state === 'running' && <Badge tone={live ? 'busy' : 'idle'}>{live ? 'Running' : 'Not known'}</Badge>}
        </span>
        <div class="grow">
          <h3>{name}</h3>
          <p class="muted">
            {file && `${file} · `}
            {state === 'running' ? `${checks.length} of ${plural(checkCount, 'check')} decided` : reason}
            {state === 'running' && failed > 0 && `, ${failed} failed`}
          </p>
        </div>
      </div>
      {state === 'running' && <progress aria-label="Progress" value={progress ?? checks.length / (checkCount || 1)} />}
      {state === 'running' && step && (
        <p>
          <span class="muted">Current step</span> {step.text} <span class="mono faint">{step.source}</span>
        </p>
      )}
      {files.length > 0 && (
        <div class="buttons">
          {files
            .toSorted((a, b) => Number(b === REPORT) - Number(a === REPORT))
            .map((each) => (
              <Button
                key={each}
                icon="download"
                kind={each === REPORT ? 'primary' : undefined}
                onClick={() => save(each)}
              >
                {each}
              </Button>
            ))}
        </div>
      )}
    </div>
  );
}

/** The scenario under way, or else the last one. */
export function ScenarioRun() {
  const store = useStore();
  const locked = useLocked();
  const run = useTopic('scenario');
  const { mode } = useBench();
  const abort = run?.state === 'running' && mode === 'serve' && (
    <Button kind="danger" icon="stop" disabled={locked} onClick={() => store.attempt(call('POST /api/scenario/abort'))}>
      Abort
    </Button>
  );
  return (
    <Card title="Run" fill tools={abort}>
      {run && run.state !== 'none' ? (
        <>
          <Summary run={run} />
          <Checks run={run} />
        </>
      ) : (
        <Empty title="No scenario has run yet">Its steps, verdicts and report will appear here.</Empty>
      )}
    </Card>
  );
}
