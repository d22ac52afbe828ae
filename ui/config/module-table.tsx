import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ModuleEntry, ModuleView } from '../../src/web/api.ts';
import { IconButton } from '../parts/buttons.tsx';
import { Empty } from '../parts/card.tsx';
import { moveFocus } from '../parts/grid.tsx';
import { Icon } from '../parts/icon.tsx';
import { useLocked } from '../state/hooks.ts';

interface ModuleTableProps {
  modules: ModuleEntry[];
  /** The same modules as the bench has laid them out. */
  views: ModuleView[];
  /** Says whether the bench took the new rail. */
  onChange(modules: ModuleEntry[]): Promise<boolean>;
}

/** Not a Grid: every row has to be there to be dropped on. */
export function ModuleTable({ modules, views, onChange }: ModuleTableProps) {
  const locked = useLocked();
  const body = useRef<HTMLTableSectionElement>(null);
  const [drag, setDrag] = useState<{ from: number; to: number }>();
  const [tabRow, setTabRow] = useState(0);
  const [follow, setFollow] = useState<{ slot: number; button: number }>();

  // The focus goes with the module, so that the same key moves it on.
  useLayoutEffect(() => {
    if (follow) body.current!.rows[follow.slot]?.querySelectorAll('button')[follow.button]?.focus();
  }, [follow]);

  const move = async (from: number, to: number, button: number): Promise<void> => {
    if (to === from || to < 0 || to >= modules.length) return;
    if (await onChange(modules.toSpliced(from, 1).toSpliced(to, 0, modules[from]!))) setFollow({ slot: to, button });
  };
  const dragging = (slot: number) => ({
    draggable: !locked,
    class: drag?.from === slot ? 'dragged' : drag?.to === slot ? (slot < drag.from ? 'drop-above' : 'drop-below') : '',
    onDragStart: ({ dataTransfer }: DragEvent) => {
      dataTransfer!.effectAllowed = 'move';
      dataTransfer!.setData('text/plain', modules[slot]!.article);
      setDrag({ from: slot, to: slot });
    },
    onDragOver: (event: DragEvent) => {
      if (!drag) return;
      event.preventDefault();
      if (drag.to !== slot) setDrag({ ...drag, to: slot });
    },
    onDrop: (event: DragEvent) => {
      event.preventDefault();
      if (drag) void move(drag.from, slot, 0);
    },
    onDragEnd: () => setDrag(undefined),
  });

  return (
    <div class="grid modules">
      <table aria-label="Modules" onKeyDown={moveFocus}>
        <thead>
          <tr>
            {['Slot', 'Article', 'Type', 'Channels', 'Description'].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
            {['Up', 'Down', 'Remove'].map((title) => (
              <th key={title} scope="col" class="tool">
                <span>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body}>
          {modules.map(({ article, unit_id: unit }, slot) => {
            const view = views[slot]?.article === article ? views[slot] : undefined;
            const shared = { disabled: locked, tabIndex: slot === Math.min(tabRow, modules.length - 1) ? 0 : -1 };
            const it = `${article} in slot ${slot}`;
            return (
              <tr key={slot} {...dragging(slot)} onFocusIn={() => setTabRow(slot)}>
                <td class="mono muted">
                  <Icon name="grip" /> {slot}
                </td>
                <td class="mono">{article}</td>
                <td>
                  {view?.designations.map((each) => (
                    <span key={each} class={`code ${each.slice(0, 2).toLowerCase()}`}>
                      {each}
                    </span>
                  ))}
                </td>
                <td class="mono">{view?.channels.filter(({ auxiliary }) => !auxiliary).length}</td>
                <td class="muted">
                  {unit !== undefined && `unit ${unit}: `}
                  {view?.description}
                </td>
                <td class="tool">
                  <IconButton icon="up" label={`Move ${it} up`} {...shared} onClick={() => move(slot, slot - 1, 0)} />
                </td>
                <td class="tool">
                  <IconButton
                    icon="down"
                    label={`Move ${it} down`}
                    {...shared}
                    onClick={() => move(slot, slot + 1, 1)}
                  />
                </td>
                <td class="tool">
                  <IconButton
                    icon="trash"
                    label={`Remove ${it}`}
                    {...shared}
                    onClick={() => onChange(modules.toSpliced(slot, 1))}
                  />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {modules.length === 0 && <Empty title="The rail is empty" />}
    </div>
  );
}
