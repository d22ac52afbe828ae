import { BlockType, block } from './blocks.ts';
import { counted, join, u16, u32, zeros } from './bytes.ts';
import type { CyclicTerms, Expected, Iocr, Place, Placement } from './connect.ts';
import type { Slots } from './slots.ts';
import { demand, Problem } from './status.ts';
import type { Submodule } from './submodules.ts';

/** A submodule of the controller's project, and where its bytes are in the frames. Data is followed by its status. */
export interface Placed extends Expected {
  readonly inputOffset: number | undefined;
  readonly outputOffset: number | undefined;
  /** In the input frame: whether the device takes the outputs. */
  readonly consumerStatusOffset: number | undefined;
}

const keyOf = ({ api, slot, subslot }: Place): string => `${api}/${slot}/${subslot}`;
const offsets = (placements: readonly Placement[]) => new Map(placements.map((each) => [keyOf(each), each.offset]));

function checkFrame(iocr: Iocr, expected: ReadonlyMap<string, Expected>, side: 'inputLength' | 'outputLength'): void {
  const used = zeros(iocr.length);
  const claim = (placement: Placement, hasData: boolean) => {
    const { slot, offset } = placement;
    const submodule = expected.get(keyOf(placement));
    demand(submodule, Problem.IocrBlock + 22, `a frame has room for slot ${slot}, which is not configured`);
    const end = offset + 1 + (hasData ? submodule[side] : 0);
    const fits = end <= iocr.length && !used.subarray(offset, end).includes(1);
    demand(fits, Problem.IocrBlock + 24, `the bytes of slot ${slot} overlap others or lie outside the frame`);
    used.fill(1, offset, end);
  };
  for (const placement of iocr.data) claim(placement, true);
  for (const placement of iocr.consumerStatuses) claim(placement, false);
}

export function layOut({ input, output, expected }: CyclicTerms): Placed[] {
  const byPlace = new Map(expected.map((submodule) => [keyOf(submodule), submodule]));
  demand(byPlace.size === expected.length, Problem.ExpectedBlock + 10, 'a subslot is configured twice');
  checkFrame(input, byPlace, 'inputLength');
  checkFrame(output, byPlace, 'outputLength');
  const [inputs, outputs, statuses] = [offsets(input.data), offsets(output.data), offsets(input.consumerStatuses)];
  return [...byPlace].map(([key, submodule]) => {
    const complete = (!submodule.inputLength || inputs.has(key)) && (!submodule.outputLength || outputs.has(key));
    demand(complete, Problem.IocrBlock + 21, `no frame has room for the data of slot ${submodule.slot}`);
    return {
      ...submodule,
      inputOffset: inputs.get(key),
      outputOffset: outputs.get(key),
      consumerStatusOffset: statuses.get(key),
    };
  });
}

export const matches = (expected: Expected, real: Submodule | undefined): real is Submodule =>
  real?.moduleIdent === expected.moduleIdent &&
  real.ident === expected.ident &&
  real.inputs.length === expected.inputLength &&
  real.outputs.length === expected.outputLength;

const ModuleState = { Absent: 0, Wrong: 1, Proper: 2 } as const;
const SubmoduleState = { Right: 0x8000, Wrong: 0x9000, Absent: 0x9800, HasFault: 0x0040 } as const;

function groups<Item>(items: readonly Item[], key: (item: Item) => number): Item[][] {
  const grouped = new Map<number, Item[]>();
  for (const item of items) {
    const group = grouped.get(key(item));
    if (group) group.push(item);
    else grouped.set(key(item), [item]);
  }
  return [...grouped.values()];
}

/** The block that lists what is not as the controller expects, or has a fault. No bytes if all is well. */
export function moduleDifference(expected: readonly Expected[], slots: Slots): Buffer {
  const stateOf = (submodule: Expected): number => {
    const real = slots.at(submodule);
    if (!real) return SubmoduleState.Absent;
    if (!matches(submodule, real)) return SubmoduleState.Wrong;
    return SubmoduleState.Right | (slots.diagnosis?.slot === real.slot ? SubmoduleState.HasFault : 0);
  };
  const describeModule = (submodules: Expected[]): Buffer => {
    const first = submodules[0]!;
    const real = slots.moduleAt(first);
    if (!real) return join(u16(first.slot), u32(0), u16(ModuleState.Absent, 0));
    const state = real.moduleIdent === first.moduleIdent ? ModuleState.Proper : ModuleState.Wrong;
    const listed = submodules.map((each) =>
      join(u16(each.subslot), u32(slots.at(each)?.ident ?? 0), u16(stateOf(each))),
    );
    return join(u16(first.slot), u32(real.moduleIdent), u16(state), counted(listed));
  };
  const differing = expected.filter((submodule) => stateOf(submodule) !== SubmoduleState.Right);
  const apis = groups(differing, ({ api }) => api).map((inApi) =>
    join(u32(inApi[0]!.api), counted(groups(inApi, ({ slot }) => slot).map(describeModule))),
  );
  return apis.length > 0 ? block(BlockType.ModuleDifference, [counted(apis)]) : zeros(0);
}
