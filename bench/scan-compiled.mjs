// scan.st as the built package compiles it, with every safety check on.

import { fileURLToPath } from 'node:url';
import { Clock, MILLISECOND } from '../build/core/clock.js';
import { compile, loadSources } from '../build/st/index.js';
import { measure, SCAN_MS } from './scan-plant.mjs';

const clock = new Clock(SCAN_MS * MILLISECOND);
const sources = loadSources([{ path: fileURLToPath(new URL('scan.st', import.meta.url)) }]);
const { memory, tasks } = compile(sources).instantiate(clock);
const [scan] = tasks;
const signed = (words) => new Int16Array(words.buffer).subarray(100);

measure(
  { IX: memory.IX.subarray(800), IW: signed(memory.IW), QX: memory.QX.subarray(800), QW: signed(memory.QW) },
  () => {
    scan();
    clock.advance();
  },
);
