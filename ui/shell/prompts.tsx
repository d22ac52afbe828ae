import { useState } from 'preact/hooks';
import type { Prompt } from '../../src/web/api.ts';
import { call } from '../client.ts';
import { formatClock } from '../format.ts';
import { Button } from '../parts/buttons.tsx';
import { Field } from '../parts/form.tsx';
import { Icon } from '../parts/icon.tsx';
import { rememberedCell, useCell } from '../state/cell.ts';
import { useStore, useTopic } from '../state/hooks.ts';

const TimeLeft = ({ deadlineMs }: Prompt) => (
  <span class="mono muted">{formatClock(Math.max(0, deadlineMs - useCell(useStore().timeMs)))} left</span>
);

// No form, so that Enter in the name field cannot give an answer that goes into a signed report.
function Question({ prompt }: { prompt: Prompt }) {
  const store = useStore();
  const [person] = useState(() => rememberedCell('person', ''));
  const answer = (answer: 'yes' | 'no') => {
    const name = person.value.trim() || undefined;
    const sent = call('POST /api/prompts/:id', { params: { id: prompt.id }, body: { answer, name } });
    return store.attempt(sent, 'Your answer is in the report');
  };
  return (
    <section class="banner prompt" aria-label="Prompt">
      <Icon name="person" />
      <div class="grow" role="alert">
        <strong>{prompt.text}</strong>
        {prompt.until && <p class="muted">The scenario goes on by itself when {prompt.until}</p>}
      </div>
      <TimeLeft {...prompt} />
      {store.session.readOnly ? (
        <span class="muted">Waiting for an operator</span>
      ) : (
        <div class="inline">
          <Field label="Your name" name="name" value={person.value} onValue={(name) => person.set(name)} />
          <Button kind="primary" icon="check" onClick={() => answer('yes')}>
            {prompt.kind === 'confirm' ? 'Yes' : 'I have done it'}
          </Button>
          <Button icon="close" onClick={() => answer('no')}>
            No, fail the step
          </Button>
        </div>
      )}
    </section>
  );
}

/** Above every page and not in a dialog, as the answer may be to operate one of them. */
export const Prompts = () => (
  <>
    {useTopic('prompts')?.map((prompt) => (
      <Question key={prompt.id} prompt={prompt} />
    ))}
  </>
);
