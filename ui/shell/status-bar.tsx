import { formatClock, plural } from '../format.ts';
import { Badge, VerdictBadge } from '../parts/badge.tsx';
import { useCell } from '../state/cell.ts';
import { useBench, useNode, useStore, useTopic } from '../state/hooks.ts';
import { MasterBadge, WatchdogBadge } from './node-badges.tsx';

const PLC_KINDS = { builtin: 'Built-in PLC', external: 'Master', none: 'Master' };

const Clock = () => <span title="Bench time">{formatClock(useCell(useStore().timeMs))}</span>;

/** What must not be forgotten, whichever page is open. */
function Reminders() {
  const { forces = [], faults = [] } = useTopic('overlays') ?? {};
  const { nodes } = useBench();
  const run = useTopic('scenario');
  const failed = run?.checks.filter(({ verdict }) => verdict === 'FAIL').length ?? 0;
  const recording = useTopic('recording')?.state === 'recording';
  const { chosenNode } = useStore();
  const show = (node: string, page: string): void => {
    chosenNode.set(node);
    location.hash = page;
  };
  const [restart, unsaved] = [nodes.find((node) => node.restartRequired), nodes.find((node) => node.unsaved)];
  return (
    <>
      {forces.length > 0 && (
        <a href="#/forces">
          <Badge tone="doubt" icon="pin">
            {plural(forces.length, 'force')}
          </Badge>
        </a>
      )}
      {faults.length > 0 && (
        <a href="#/forces">
          <Badge tone="doubt">{plural(faults.length, 'fault')}</Badge>
        </a>
      )}
      {restart && (
        <button type="button" onClick={() => show(restart.name, '#/config/network')}>
          <Badge tone="doubt">Restart required</Badge>
        </button>
      )}
      {unsaved && (
        <button type="button" onClick={() => show(unsaved.name, '#/config')}>
          <Badge tone="idle" icon="edit">
            Not saved
          </Badge>
        </button>
      )}
      {recording && (
        <a href="#/scenario">
          <Badge tone="busy">Recording</Badge>
        </a>
      )}
      {run && run.state !== 'none' && (
        <a href="#/scenario" class="run">
          <span class="clip">{run.name}</span>
          {run.state === 'finished' ? <VerdictBadge verdict={run.verdict!} /> : <Badge tone="busy">Running</Badge>}
          {run.state === 'running' && failed > 0 && <Badge tone="bad">{failed} failed</Badge>}
        </a>
      )}
    </>
  );
}

export function StatusBar() {
  const live = useCell(useStore().link) === 'live';
  const { plc, version } = useBench();
  const node = useNode();
  const states = useTopic('diagnostics');
  const state = node && states?.[node.name];
  return (
    <footer class="status-bar">
      {live ? <Badge tone="good">Live</Badge> : <Badge tone="bad">Disconnected</Badge>}
      {live && <Clock />}
      {node && (
        <span class="clip" title={node.listening ?? undefined}>
          {[node.listening, node.device].filter(Boolean).join(' · ')}
        </span>
      )}
      {state && (
        <span>
          {PLC_KINDS[plc]} <MasterBadge state={state} />
        </span>
      )}
      {state?.watchdog && (
        <span>
          Watchdog <WatchdogBadge {...state.watchdog} />
        </span>
      )}
      <span class="grow" />
      {live && <Reminders />}
      <a href="licenses.txt" class="faint" title="Licences of the bundled libraries">
        wago-sim {version}
      </a>
    </footer>
  );
}
