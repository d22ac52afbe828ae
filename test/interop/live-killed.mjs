// Adds a module to a node and saves it, and is killed outright at the STEP-th thing that it does to a file meanwhile.
// A write is cut off half-way. With a STEP that is never reached, it prints how many there were.
import fs from 'node:fs';
import { LiveNode, sourceInFile } from '../../src/bench/live/live-node.ts';
import { defaultStateFile, NodeStore } from '../../src/bench/live/node-store.ts';

const [file, step] = process.argv.slice(2);
const node = new LiveNode('rack', sourceInFile(file), { source: 'static', address: '127.0.0.1' });
const store = new NodeStore(node, defaultStateFile(file), false, console.error);
store.load();

let steps = 0;
for (const name of ['openSync', 'writeSync', 'writeFileSync', 'fsyncSync', 'closeSync', 'chmodSync', 'renameSync']) {
  const real = fs[name];
  fs[name] = (target, data, ...rest) => {
    const onlyReads = name === 'openSync' && data === 'r';
    if (!onlyReads && steps++ === Number(step)) {
      if (name.startsWith('write')) real(target, data.slice(0, data.length / 2));
      process.kill(process.pid, 'SIGKILL');
    }
    return real(target, data, ...rest);
  };
}

const { modules } = node.document;
node.edit({ ...node.document, modules: [...modules, 'DO_8'] }, [...modules.keys(), null]);
store.store();
store.save();
console.log(steps);
