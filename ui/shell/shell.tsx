import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { Empty } from '../parts/card.tsx';
import { Icon } from '../parts/icon.tsx';
import { Inspector } from '../signals/inspector.tsx';
import { useCell } from '../state/cell.ts';
import { useBench, useStore, useTopic } from '../state/hooks.ts';
import { Header } from './header.tsx';
import { NoticeList } from './notice-list.tsx';
import { PAGES, type Page } from './pages.ts';
import { Prompts } from './prompts.tsx';
import { StatusBar } from './status-bar.tsx';

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return hash;
}

/** A tab in the background still shows a prompt or a lost link. */
function WindowTitle({ page, lost }: { page: Page; lost: boolean }) {
  const asking = Boolean(useTopic('prompts')?.length);
  const title = `${lost ? 'Disconnected' : asking ? 'Prompt waiting' : page.title} · ${useBench().name} · wago-sim`;
  useEffect(() => {
    document.title = title;
  }, [title]);
  return null;
}

function focusSearch(event: KeyboardEvent): void {
  if (event.key !== '/' || (event.target as Element).matches('input:not([type="radio"]), select')) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('input[type="search"]')?.focus();
}

export function Shell() {
  const store = useStore();
  const link = useCell(store.link);
  const lost = link === 'lost' || link === 'stopped';
  const ready = useCell(store.layout) !== undefined;
  const [, path, section] = useHash().split('/');
  const page = PAGES.find((each) => each.path === path) ?? PAGES[0]!;
  useEffect(() => {
    addEventListener('keydown', focusSearch);
    return () => removeEventListener('keydown', focusSearch);
  }, []);

  if (!ready) {
    return (
      <main>
        <Empty title={lost ? 'The bench does not answer. Trying again…' : 'Connecting…'} />
        <NoticeList />
      </main>
    );
  }
  return (
    <>
      <WindowTitle page={page} lost={lost} />
      <Header page={page} />
      {lost && (
        <div class="banner lost" role="alert">
          <Icon name="alert" />
          <strong>{link === 'lost' ? 'The connection to the bench is lost.' : 'The bench has stopped.'}</strong>
          Nothing below is live. This page reconnects by itself.
        </div>
      )}
      <Prompts />
      <main class={link === 'lost' ? 'stale' : undefined}>
        <page.View section={section} />
      </main>
      <StatusBar />
      <Inspector />
      <NoticeList />
    </>
  );
}
