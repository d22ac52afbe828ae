import { call } from '../client.ts';
import { Badge } from '../parts/badge.tsx';
import { IconButton } from '../parts/buttons.tsx';
import { Field } from '../parts/form.tsx';
import { useBench, useNode, useStore } from '../state/hooks.ts';
import { PAGES, type Page } from './pages.ts';
import { switchTheme } from './theme.ts';

export function Header({ page }: { page: Page }) {
  const store = useStore();
  const { name, nodes } = useBench();
  const node = useNode()?.name;
  const { username, role, readOnly } = store.session;
  const logOut = () => store.attempt(call('POST /api/auth/logout').then(store.onLoggedOut));
  return (
    <header class="header">
      <img src="icon.svg" alt="wago-sim" width="26" height="26" />
      <h1 class="clip" title={name}>
        {name}
      </h1>
      <nav class="tabs" aria-label="Pages">
        {PAGES.map(({ path, title }) => (
          <a key={path} href={`#/${path}`} aria-current={path === page.path ? 'page' : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {nodes.length > 1 && (
        <div class="inline">
          <Field
            label="Node"
            name="node"
            value={node}
            choices={nodes.map((each) => each.name)}
            onValue={(chosen) => store.chosenNode.set(chosen)}
          />
        </div>
      )}
      {readOnly && (
        <Badge tone="idle" icon="lock">
          {role === 'witness' ? 'Witness' : 'Read-only'}
        </Badge>
      )}
      <span class="muted clip">{username}</span>
      <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      <IconButton icon="leave" label="Log out" onClick={logOut} />
    </header>
  );
}
