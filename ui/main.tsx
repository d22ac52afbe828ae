import { render } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Session } from '../src/web/api.ts';
import { call } from './client.ts';
import { Login } from './shell/login.tsx';
import { Shell } from './shell/shell.tsx';
import { applyTheme } from './shell/theme.ts';
import { StoreContext } from './state/hooks.ts';
import { Store } from './state/store.ts';

function LoggedIn({ session, onLoggedOut }: { session: Session; onLoggedOut(): void }) {
  const store = useMemo(() => new Store(session, onLoggedOut), [session]);
  useEffect(() => store.connect(), [store]);
  return (
    <StoreContext.Provider value={store}>
      <Shell />
    </StoreContext.Provider>
  );
}

function App({ resumed }: { resumed: Session | undefined }) {
  const [session, setSession] = useState<Session | 'ended' | undefined>(resumed);
  if (typeof session !== 'object') return <Login ended={session === 'ended'} onSession={setSession} />;
  return <LoggedIn session={session} onLoggedOut={() => setSession('ended')} />;
}

applyTheme();
const resumed = await call('GET /api/auth/session').catch(() => undefined);
render(<App resumed={resumed} />, document.getElementById('app')!);
