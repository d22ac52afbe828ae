import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { loadRack } from '../src/bench/rack.ts';
import { addressMap } from '../src/report/address-map.ts';
import { stateDiagram } from './packml-diagram.ts';

const CELL = 'examples/packaging-cell';
const IO_BASE = 100;

const pathOf = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const read = (path: string): string => readFileSync(pathOf(path), 'utf8');
const from = (source: string): string => `(* Generated from ${source}. Change the source, not this file. *)\n`;

/** OpenPLC takes one file, with each block before its first use and the globals inside the configuration. */
const forOpenPlc = (library: string, globals: string): string =>
  [
    from('node.yaml, packml.st and control/'),
    library,
    read(`${CELL}/control/link-watchdog.st`),
    read(`${CELL}/control/main.st`),
    `CONFIGURATION Config0
${globals.trimEnd().replace(/^/gm, '  ')}
  RESOURCE Res0 ON PLC
    TASK Cyclic(INTERVAL := T#50ms, PRIORITY := 0);
    PROGRAM Cell WITH Cyclic : Main;
  END_RESOURCE
END_CONFIGURATION
`,
  ].join('\n');

/** The example's generated files, by their paths from the repository's root. */
export function packagingCellFiles(): [path: string, content: string][] {
  const library = read('library/packml.st');
  const globals = addressMap(loadRack([pathOf(`${CELL}/node.yaml`)]).nodes[0]!.door.device, 'st', IO_BASE);
  return [
    [`${CELL}/generated/declarations.st`, from('node.yaml') + globals],
    [`${CELL}/generated/packml.st`, from("wago-sim's library/packml.st") + library],
    [`${CELL}/generated/openplc.st`, forOpenPlc(library, globals)],
    [`${CELL}/generated/states.svg`, stateDiagram()],
  ];
}
