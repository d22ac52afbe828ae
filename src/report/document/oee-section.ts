import { formatMs } from '../describe.ts';
import { counted, grouped, paragraph, type Section, table } from './parts.ts';
import type { SavedRun } from './saved-run.ts';

const TITLE = 'Overall equipment effectiveness';

const percent = (share: number): string => `${share.toFixed(1)} %`;

export function oeeSection({ result: { oee, production } }: SavedRun): Section {
  if (!oee || !production) return { title: TITLE, blocks: [] };
  const { plannedMs, producingMs, good, scrap, idealCycleTimeMs, cycleTimeMs, doubt } = production;
  const [producing, pieces] = [formatMs(producingMs), counted(good + scrap, 'piece')];
  const rows = [
    ['Availability', percent(oee.availability), `${producing} producing, of ${formatMs(plannedMs)} planned`],
    ['Performance', percent(oee.performance), `${pieces} at an ideal ${formatMs(idealCycleTimeMs)}, in ${producing}`],
    ['Quality', percent(oee.quality), `${grouped(good)} good and ${grouped(scrap)} scrap`],
    [
      { text: 'OEE', face: 'bold' } as const,
      { text: percent(oee.oee), face: 'bold' } as const,
      'availability × performance × quality, by ISO 22400',
    ],
    [
      'Cycle time',
      cycleTimeMs === null ? 'none' : formatMs(cycleTimeMs),
      'producing time for each piece, good or scrap',
    ],
  ];
  const cautions = [
    ...(doubt ? [`These figures cannot be relied on: ${doubt}.`] : []),
    ...(oee.performance > 100 ? ['Performance is over 100 %, so the ideal cycle time is too long.'] : []),
  ];
  return { title: TITLE, blocks: [...cautions.map(paragraph), ...table({ Figure: 2, Value: 2, From: 6 }, rows)] };
}
