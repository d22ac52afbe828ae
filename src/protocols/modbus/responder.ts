import type { Door } from '../../io/door.ts';
import { Outcome, Transaction } from '../../io/transaction.ts';
import type { Passage } from '../../io/wire-faults.ts';
import { faultLines, rawLine, type SessionOutput } from '../session.ts';
import { decodeRequest } from './server-pdu.ts';
import { exceptionLine, outcomeName, traceLines } from './trace.ts';

/** What every Modbus session does with a request, however it is framed. */
export class Responder {
  protected readonly request = new Transaction('network');
  /** That of the latest request, while there are wire faults. */
  protected passage: Passage | undefined = undefined;
  protected stopped = false;
  private form: Outcome = Outcome.Ok;

  constructor(
    public door: Door,
    protected readonly output: SessionOutput,
  ) {
    this.request.master = output.master ?? '';
  }

  stop(): void {
    this.stopped = true;
  }

  /** Serves the PDU, for the unit that `request` already names. */
  protected serve(bytes: Uint8Array, start: number, end: number): Outcome {
    const { door, request } = this;
    const form = decodeRequest(bytes, start, end, request);
    const refusal = form === Outcome.Ok ? undefined : this.refusalOf(form);
    this.form = form;
    if (door.wire.any || this.output.isBehind) {
      this.passage = door.wire.passage([request]);
      return this.passage.serve(request, refusal);
    }
    this.passage = undefined;
    if (refusal === undefined) return door.serve(request);
    door.conclude(request, refusal);
    return refusal;
  }

  /** `frame` is shown if the request was malformed. */
  protected trace(frame: Uint8Array, outcome: Outcome, answered = true): void {
    const { request, passage } = this;
    const silent = !answered || passage?.replies === false;
    const [asked, reply] =
      this.form === Outcome.Ok
        ? traceLines(request, outcome, this.door.device)
        : [rawLine(frame, outcomeName(silent ? this.form : outcome)), exceptionLine(request, outcome)];
    for (const line of [asked!, ...faultLines(passage), ...(silent ? [] : [reply!])]) this.output.onTrace!(line);
  }

  /** A unit or a function that the device lacks is refused as such, however the request is formed. */
  private refusalOf(form: Outcome): Outcome {
    const { door, request } = this;
    if (!door.hasUnit(request.unit)) return Outcome.NoSuchUnit;
    return door.supports(request.functionCode) ? form : Outcome.BadFunction;
  }
}
