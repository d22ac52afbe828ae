import type { Signal } from '../core/signals.ts';
import type { Evidence } from './checks/evidence.ts';

/** A fall by a whole 16 or 32 bits, less at most this many pieces, is a roll-over. Any other fall is a reset. */
const MOST_PIECES_IN_A_ROLL_OVER = 256;

function piecesInRollOver(change: number): number {
  const pieces = change + (change > -(2 ** 16) ? 2 ** 16 : 2 ** 32);
  return pieces > 0 && pieces <= MOST_PIECES_IN_A_ROLL_OVER ? pieces : 0;
}

/** Counts pieces from the rises of a counter, or from the pulses of a digital signal. */
export class PieceCounter {
  pieces = 0;
  /** Not a number until the PLC has been heard: what its counter held before then is no part of this run. */
  private previous = Number.NaN;

  constructor(
    private readonly signal: Signal,
    private readonly evidence: Evidence,
  ) {
    if (evidence.sound) this.previous = signal.value;
  }

  update(counts: boolean): void {
    if (!this.evidence.sound || this.isCleared) return;
    const { value, digital } = this.signal;
    const change = value - this.previous;
    this.previous = value;
    if (!counts) return;
    if (change > 0) this.pieces += change;
    else if (change < 0 && !digital) this.pieces += piecesInRollOver(change);
  }

  /** The node has zeroed the output. When the PLC writes its count again, that is no gain. */
  private get isCleared(): boolean {
    return (this.evidence.outputs[0]?.witness.changedBy ?? 'PLC') !== 'PLC';
  }
}
