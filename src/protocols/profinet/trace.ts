import { hex } from '../../io/hex.ts';
import { type CyclicData, DataStatus } from './cyclic.ts';
import type { Standing } from './exchange.ts';
import { GOOD, isRunning } from './process-data.ts';
import type { Side } from './submodules.ts';

function values({ cells }: Side, data: Uint8Array): string {
  const named = cells.map(({ channel: { name, code }, offset, bit }) => {
    const value = bit === undefined ? hex((data[offset]! << 8) | data[offset + 1]!) : (data[offset]! >> bit) & 1;
    return `${name ?? code}=${value}`;
  });
  return named.join(' ');
}

/** Describes the cyclic frames of one direction. They repeat many times a second, so it tells only what changes. */
export class CyclicTrace {
  private readonly told = new Map<number | 'status', string>();

  constructor(
    private readonly side: 'inputs' | 'outputs',
    private readonly trace: (line: string) => void,
  ) {}

  frame(frame: CyclicData, { placed, provided }: Standing): void {
    const { side } = this;
    const problem = frame.status & DataStatus.NoProblem ? '' : ', station problem';
    this.tell('status', `RT ${side}: ${isRunning(frame) ? 'RUN' : 'STOP'}${problem}`);
    const reals = new Map(provided.map((pair) => [pair.placed, pair.real]));
    for (const each of placed) {
      const [offset = 0, length] =
        side === 'inputs' ? [each.inputOffset, each.inputLength] : [each.outputOffset, each.outputLength];
      if (length === 0) continue;
      const real = reals.get(each);
      const content = real ? values(real[side], frame.data.subarray(offset)) : 'not in operation';
      const status = frame.data[offset + length]! & GOOD ? 'good' : 'bad';
      this.tell(each.slot, `RT ${side} of slot ${each.slot}, status ${status}: ${content}`);
    }
  }

  private tell(subject: number | 'status', line: string): void {
    if (this.told.get(subject) !== line) this.trace(line);
    this.told.set(subject, line);
  }
}
