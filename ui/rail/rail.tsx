import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { NodeSummary } from '../../src/web/api.ts';
import { useLayout } from '../state/hooks.ts';
import { Coupler } from './coupler.tsx';
import { Module } from './module.tsx';

const INDICATOR = '.led, .bar';

/** Up and down go from channel to channel, left and right from module to module. */
function neighbour(rail: HTMLElement, from: HTMLElement, key: string): HTMLElement | null | undefined {
  const all = [...rail.querySelectorAll<HTMLElement>(INDICATOR)];
  const firsts = [...rail.querySelectorAll('.module')].flatMap(
    (each) => each.querySelector<HTMLElement>(INDICATOR) ?? [],
  );
  const module = firsts.findIndex((first) => first.closest('.module')!.contains(from));
  const targets: Record<string, HTMLElement | undefined> = {
    ArrowUp: all[all.indexOf(from) - 1],
    ArrowDown: all[all.indexOf(from) + 1],
    ArrowLeft: firsts[module - 1],
    ArrowRight: firsts[module + 1],
    Home: firsts[0],
    End: firsts.at(-1),
  };
  return key in targets ? (targets[key] ?? from) : null;
}

/** The node on its DIN rail. It is one stop for the Tab key, however many channels it has. */
export function Rail({ node, onChoose }: { node: NodeSummary; onChoose(designation: string): void }) {
  const layout = useLayout();
  const rail = useRef<HTMLOListElement>(null);
  // The same elements each time, so that typing a search does not draw a thousand LEDs again.
  const modules = useMemo(
    () =>
      layout.nodes
        .find(({ name }) => name === node.name)
        ?.modules.map((module) => <Module key={module.slot} module={module} onChoose={onChoose} />),
    [layout, node.name],
  );

  const makeTabStop = (indicator: HTMLElement | null): void => {
    rail.current!.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
    indicator?.setAttribute('tabindex', '0');
  };
  useLayoutEffect(() => makeTabStop(rail.current!.querySelector(INDICATOR)), [modules]);

  const move = (event: KeyboardEvent): void => {
    const next = neighbour(rail.current!, event.target as HTMLElement, event.key);
    if (!next) return;
    event.preventDefault();
    makeTabStop(next);
    next.focus();
  };
  return (
    <section class="cabinet" aria-label="DIN rail">
      <ol class={`rail ${node.device}`} ref={rail} onKeyDown={move}>
        <Coupler node={node} />
        {modules}
        <li class="end-stop" aria-hidden="true" />
      </ol>
    </section>
  );
}
