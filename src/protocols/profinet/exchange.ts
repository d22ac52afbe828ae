import type { Door } from '../../io/door.ts';
import { type CyclicData, DataStatus } from './cyclic.ts';
import type { Placed } from './layout.ts';
import { GOOD, type Hindrance, isRunning, type Pair, ProcessData, switchOff } from './process-data.ts';
import type { Slots } from './slots.ts';

/** How far the submodules have come. */
export interface Standing {
  readonly placed: readonly Placed[];
  /** Those that give inputs. */
  readonly provided: readonly Pair[];
  /** Those of them that the controller has taken into operation. */
  readonly operating: readonly Pair[];
}

const NORMAL = DataStatus.Primary | DataStatus.Valid | DataStatus.Run;

/** Decides which of a controller's frames drive outputs, and which show that its program is in command. */
export class Exchange {
  /** Whether the last frame came from a controller that is in command. */
  live = false;
  private driven: readonly Pair[] = [];
  private readonly data: ProcessData;
  /** The node's inputs when they were last read. */
  private readonly inputs: Buffer;
  private readonly inputsRead: Buffer;

  constructor(
    private readonly door: Door,
    private readonly slots: Slots,
    inputLength: number,
  ) {
    const { buffer, byteOffset, byteLength } = door.device.image.inputs;
    this.data = new ProcessData(door, inputLength);
    this.inputs = Buffer.from(buffer, byteOffset, byteLength);
    this.inputsRead = Buffer.from(this.inputs);
  }

  get inputsChanged(): boolean {
    return !this.inputs.equals(this.inputsRead);
  }

  /** Takes a new frame from the controller, if one has come, and gives the data for the device's own. */
  run(standing: Standing, frame?: CyclicData): CyclicData & Hindrance {
    const { data, slots } = this;
    data.hindrance = { lateness: 0, reset: false };
    if (frame) this.consume(frame, standing);
    this.inputs.copy(this.inputsRead);
    const inputs = data.read(standing.provided, frame && this.live ? 'network' : 'bench');
    return { data: inputs, status: NORMAL | (slots.diagnosis ? 0 : DataStatus.NoProblem), ...data.hindrance };
  }

  private consume(frame: CyclicData, { placed, operating }: Standing): void {
    const { door, slots } = this;
    const running = isRunning(frame) && operating.length > 0;
    const isGood = ({ placed: { outputOffset = 0, outputLength } }: Pair) =>
      outputLength > 0 && (frame.data[outputOffset + outputLength]! & GOOD) !== 0;
    const driven = running ? operating.filter(isGood) : [];
    const stays = new Set(driven);
    const dropped = this.driven.filter((pair) => !stays.has(pair) && slots.at(pair.placed) === pair.real);
    if (dropped.length > 0 || (this.live && !running)) this.withdraw(dropped, 'lost PLC');

    const drivenSlots = new Set(driven.map(({ real }) => real.slot));
    this.driven = driven;
    this.live = running && placed.every(({ slot }) => drivenSlots.has(slot) || !slots.awaitsOutputs(slot));
    const { lastExchange } = door;
    this.data.write(driven, frame.data);
    // Some outputs are not the controller's, and a check cannot tell which.
    if (!this.live) door.lastExchange = lastExchange;
    else door.masterLost = false;
  }

  end(cause: 'watchdog' | 'lost PLC'): void {
    if (this.live || this.driven.length > 0) this.withdraw(this.driven, cause);
    this.live = false;
  }

  /** The device does this within milliseconds, so a check must not be left to take it for the program's doing. */
  private withdraw(pairs: readonly Pair[], cause: 'watchdog' | 'lost PLC'): void {
    this.door.forgetMaster(true);
    switchOff(
      this.door,
      pairs.map(({ real }) => real),
      cause,
    );
  }
}
