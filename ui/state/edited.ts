import { useRef, useState } from 'preact/hooks';
import type { Resource } from './hooks.ts';

/**
 * A resource that is replaced whole. The reply to an edit shows at once, so that the next edit starts from it, and an
 * edit made while another is under way is refused, as it would undo that one.
 */
export function useEdited<Data>(
  fetched: Resource<Data>,
): [Resource<Data>, (put: () => Promise<Data>) => Promise<void>] {
  const [reply, setReply] = useState<{ data: Data; replaces: Resource<Data> }>();
  const latest = useRef(fetched);
  const busy = useRef(false);
  latest.current = fetched;
  const edit = async (put: () => Promise<Data>): Promise<void> => {
    if (busy.current) throw new Error('The last change is still under way; try again');
    busy.current = true;
    try {
      setReply({ data: await put(), replaces: latest.current });
    } finally {
      busy.current = false;
    }
  };
  return [reply?.replaces === fetched ? reply : fetched, edit];
}
