import type { NodeSummary } from '../../src/web/api.ts';
import { call, download } from '../client.ts';
import { Badge } from '../parts/badge.tsx';
import { Button, FileButton } from '../parts/buttons.tsx';
import { ConfirmedButton } from '../parts/dialog.tsx';
import { useLocked, useStore } from '../state/hooks.ts';

async function readJson(file: File): Promise<unknown> {
  // Windows tools save UTF-16 with a byte order mark, which `file.text()` does not look for.
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  try {
    return JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    throw new Error(`${file.name} is not JSON in UTF-8 or UTF-16; choose a file that Export has made`);
  }
}

/** What acts on the node's whole configuration. */
export function FileActions({ node: { name: node, unsaved } }: { node: NodeSummary }) {
  const store = useStore();
  const locked = useLocked();
  const importFile = (file: File) =>
    store.attempt(
      readJson(file).then((body) => call('POST /api/config/import', { node, body })),
      `Imported ${file.name}`,
    );
  const save = () => store.attempt(call('POST /api/config/save', { node }), 'Saved to the node file');
  const reset = async (): Promise<void> => {
    await call('POST /api/config/factory-reset', { node });
    store.notices.show('done', `${node} is back to its node file`);
  };
  return (
    <div class="buttons">
      {unsaved && (
        <Badge tone="doubt" icon="edit">
          Not saved
        </Badge>
      )}
      <Button icon="download" onClick={() => store.attempt(download('GET /api/config/export', { node }))}>
        Export
      </Button>
      <FileButton accept=".json" disabled={locked} onFile={importFile}>
        Import
      </FileButton>
      <ConfirmedButton
        label="Factory reset"
        consequence={`${node} returns to its node file and restarts. Unsaved edits, the DIP switch, port settings, watchdog settings and statistics are lost.`}
        disabled={locked}
        action={reset}
      />
      <Button kind="primary" disabled={locked} onClick={save}>
        SAVE CONFIG
      </Button>
    </div>
  );
}
