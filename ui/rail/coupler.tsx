import type { NodeSummary } from '../../src/web/api.ts';
import { useTopic } from '../state/hooks.ts';

type LampState = 'on' | 'off' | 'fault';

const Lamp = ({ label, state, meaning }: { label: string; state: LampState; meaning: string }) => (
  <span class={`status-lamp ${state}`} title={`${meaning}: ${state}`} role="img" aria-label={`${meaning}: ${state}`}>
    <span class="lamp">{state === 'fault' && '!'}</span>
    {label}
  </span>
);

/** The head of the node, with the lamps that tell how the master is getting on. */
export function Coupler({ node }: { node: NodeSummary }) {
  const state = useTopic('diagnostics')?.[node.name];
  const busFault = useTopic('overlays')?.faults.some((fault) => fault.type === 'kbus' && fault.node === node.name);
  const [, maker, model] = /^([^-]*)-?(.*)$/.exec(node.device)!;
  const lit = (on: unknown, fault?: unknown): LampState => (fault ? 'fault' : on ? 'on' : 'off');
  const watchdog = state?.watchdog?.state;
  return (
    <li class="coupler" aria-label={node.device}>
      <span class="maker">
        {maker}
        <b>{model}</b>
      </span>
      <div class="coupler-face">
        <div class="jacks">
          <span class="jack" />
          <span class="jack" />
        </div>
        <div class="window status-lamps">
          <Lamp label="RUN" meaning="Bench running" state={lit(state)} />
          <Lamp label="LNK" meaning="Master connected" state={lit(state?.connections || state?.polled)} />
          <Lamp label="ACT" meaning="Process data exchanged" state={lit(state?.polled)} />
          {watchdog && (
            <Lamp label="WD" meaning="Watchdog" state={lit(watchdog === 'running', watchdog === 'expired')} />
          )}
          <Lamp label="I/O" meaning="Local bus" state={lit(state, busFault || state?.led?.code)} />
        </div>
      </div>
      <span class="vents" />
      <span class="name-plate" title={node.name}>
        {node.name}
      </span>
    </li>
  );
}
