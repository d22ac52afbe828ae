import { IconButton } from '../parts/buttons.tsx';
import { Icon } from '../parts/icon.tsx';
import { useCell } from '../state/cell.ts';
import { useStore } from '../state/hooks.ts';

export function NoticeList() {
  const { notices } = useStore();
  return (
    <div class="notices" aria-live="polite">
      {useCell(notices.list).map((notice) => (
        <div key={notice.text} class={`notice ${notice.kind}`} role={notice.kind === 'done' ? 'status' : 'alert'}>
          <Icon name={notice.kind === 'done' ? 'check' : 'alert'} />
          <span class="grow">{notice.text}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => notices.dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
