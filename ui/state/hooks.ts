import { createContext } from 'preact';
import { type Inputs, useContext, useEffect, useState } from 'preact/hooks';
import type { NodeSummary, Reading, Topics } from '../../src/web/api.ts';
import { messageOf } from '../client.ts';
import { useCell } from './cell.ts';
import type { Layout } from './items.ts';
import type { Store } from './store.ts';

export const StoreContext = createContext<Store | undefined>(undefined);

export const useStore = (): Store => useContext(StoreContext)!;
export const useReading = (key: string): Reading | undefined => useCell(useStore().readings.of(key));
export const useTopic = <Name extends keyof Topics>(name: Name): Topics[Name] | undefined =>
  useCell(useStore().topics[name]);

// The shell draws no page before these two have come.
export const useBench = (): Topics['bench'] => useTopic('bench')!;
export const useLayout = (): Layout => useCell(useStore().layout)!;

/** The chosen node. A bench that is only a PLC's memory has none. */
export function useNode(): NodeSummary | undefined {
  const { nodes } = useBench();
  const chosen = useCell(useStore().chosenNode);
  return nodes.find(({ name }) => name === chosen) ?? nodes[0];
}

/** Whether to withhold the controls. The server enforces the same. */
export function useLocked(): boolean {
  const { session, link } = useStore();
  const { mode } = useBench();
  // Under `run`, a hand is wanted only where a prompt asks for one.
  const asked = Boolean(useTopic('prompts')?.length);
  return useCell(link) !== 'live' || session.readOnly || (mode === 'run' && !asked);
}

export interface Resource<Data> {
  data?: Data;
  error?: string;
}

/** Fetches when the inputs or the bench's configuration change, after a reconnection, and every `refreshMs`. */
export function useResource<Data>(load: () => Promise<Data>, inputs: Inputs, refreshMs?: number): Resource<Data> {
  const [resource, setResource] = useState<Resource<Data>>({});
  const { revision } = useBench();
  const live = useCell(useStore().link) === 'live';
  useEffect(() => {
    let wanted = live;
    const fetchOnce = async (): Promise<void> => {
      if (!wanted) return;
      const fetched = await load().then(
        (data) => ({ data }),
        (error) => ({ error: messageOf(error) }),
      );
      if (wanted) setResource(fetched);
      if (refreshMs) setTimeout(fetchOnce, refreshMs);
    };
    void fetchOnce();
    return () => {
      wanted = false;
    };
  }, [revision, live, refreshMs, ...inputs]);
  return resource;
}
