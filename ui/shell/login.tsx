import { useLayoutEffect } from 'preact/hooks';
import type { Session } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { Button } from '../parts/buttons.tsx';
import { Field, Form, type Typed } from '../parts/form.tsx';

export function Login({ ended, onSession }: { ended: boolean; onSession(session: Session): void }) {
  useLayoutEffect(() => document.querySelector('input')!.focus(), []);
  const logIn = async (typed: Typed): Promise<void> =>
    onSession(
      await call('POST /api/auth/login', { body: { username: typed('username'), password: typed('password') } }),
    );
  return (
    <main class="login">
      <div class="card">
        <header>
          <img src="icon.svg" alt="" width="44" height="44" />
          <h1>wago-sim</h1>
          <p class="muted">{ended ? 'Your session has ended. Log in again.' : 'Log in to the test bench.'}</p>
        </header>
        <Form onSubmit={logIn}>
          <Field label="User name" name="username" autocomplete="username" required />
          <Field label="Password" name="password" autocomplete="current-password" password required />
          <Button kind="primary">Log in</Button>
        </Form>
        <p class="card-foot">
          The terminal that started the bench shows how to log in. A witness sees everything and changes nothing.
        </p>
      </div>
    </main>
  );
}
