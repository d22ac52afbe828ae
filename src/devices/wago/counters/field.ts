import type { Channel, ProcessImage } from '../../../io/channel.ts';
import { type Encoding, numberFormatOf, readEncoded } from '../../../io/encoding.ts';
import { plainFormat } from '../../../io/number-format.ts';
import type { RailModule } from '../../modules/read.ts';
import { BEHAVIOURS, type Behaviour, type CountingModule } from './behaviours.ts';

/** Where a counter or an encoder has its words: in the two images, and among the field's. */
export interface CounterPlace {
  readonly behaviour: Behaviour;
  readonly input: number;
  readonly output: number;
  readonly field: number;
}

/** The field's count never rolls over, so that the module sees in which direction it went. */
const COUNT: Encoding = { format: 'int64', order: 'ABCD', words: 4 };
const FIELD_WORDS = COUNT.words + 1;

/** Gives each module that counts its field inputs, and makes its own input words read-only. */
export function placeCounters(modules: readonly RailModule[], placed: readonly Channel[]) {
  const counters: CounterPlace[] = [];
  const fieldChannels: Channel[] = [];
  for (const [slot, { row }] of modules.entries()) {
    if (!row.behaviour) continue;
    const behaviour: Behaviour = BEHAVIOURS[row.behaviour];
    const inputs = placed.filter((channel) => channel.slot === slot && channel.type === 'ai');
    const output = placed.find((channel) => channel.slot === slot && channel.type === 'ao');
    const field = FIELD_WORDS * counters.length;
    counters.push({ behaviour, input: inputs[0]!.word, output: output?.word ?? 0, field });

    const shown = inputs[behaviour.countWord]!;
    const named = (role: string) => ({ ...shown, code: `SM${shown.module}.${role}`, auxiliary: false });
    fieldChannels.push(
      { ...named('count'), index: 0, word: field, encoding: COUNT, format: numberFormatOf('int64', [0, 2 ** 32 - 1]) },
      ...behaviour.contacts.map((role, index): Channel => {
        const digital = { type: 'di', format: plainFormat(true), displayRange: [0, 1] } as const;
        return { ...named(role), ...digital, index: index + 1, word: field + COUNT.words, mask: 1 << index };
      }),
    );
  }
  const isComputed = ({ slot, type }: Channel) => type === 'ai' && modules[slot]!.row.behaviour !== undefined;
  const channels = placed.map((channel) => (isComputed(channel) ? { ...channel, computed: true } : channel));
  return { counters, channels, fieldChannels };
}

/** The counters and encoders of one coupler, and what the field gives them. */
export class CounterField {
  readonly words: Uint16Array;
  private modules: readonly CountingModule[] = [];

  constructor(
    readonly channels: readonly Channel[],
    private readonly places: readonly CounterPlace[],
    private readonly image: ProcessImage,
  ) {
    this.words = new Uint16Array(FIELD_WORDS * places.length);
    this.reset();
  }

  reset(): void {
    this.words.fill(0);
    const { inputs, outputs } = this.image;
    this.modules = this.places.map(({ behaviour, input, output }) =>
      behaviour.create(inputs.subarray(input), outputs.subarray(output)),
    );
  }

  update(): void {
    const { words, places, modules } = this;
    for (let index = 0; index < places.length; index++) {
      const { field } = places[index]!;
      modules[index]!.cycle(readEncoded(words, field, COUNT), words[field + COUNT.words]!);
    }
  }
}
