// Draws the PackML transition table. Only where each state sits is given here; every arrow comes from the table.
import { isActing, STATES, type State, TRANSITIONS, type Transition } from '../src/scenario/packml.ts';

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const GRID: readonly (readonly (State | '')[])[] = [
  ['', 'Unholding', 'Held', 'Holding', ''],
  ['Idle', 'Starting', 'Execute', 'Completing', 'Complete'],
  ['Resetting', 'Unsuspending', 'Suspended', 'Suspending', ''],
  ['Stopped', 'Stopping', 'Clearing', 'Aborted', 'Aborting'],
];
const ROWS = [50, 150, 250, 410];
const [WIDTH, HEIGHT, PITCH, LEFT] = [1030, 560, 200, 50];
const INK = '#1c2430';

function boxOf(state: State): Box {
  const row = GRID.findIndex((states) => states.includes(state));
  return { x: LEFT + PITCH * GRID[row]!.indexOf(state), y: ROWS[row]!, width: 124, height: 40 };
}

const rectangle = ({ x, y, width, height }: Box, style: string): string =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="6" ${style}/>`;
const label = (x: number, y: number, text: string, anchor = 'middle'): string =>
  `<text x="${Math.round(x)}" y="${Math.round(y)}" text-anchor="${anchor}">${text}</text>`;
const centre = ({ x, y, width, height }: Box): [number, number] => [x + width / 2, y + height / 2];

function arrow(points: readonly (readonly number[])[], on: Transition['on']): string {
  const dashes = on === 'SC' ? ' stroke-dasharray="5 4"' : '';
  const path = points.map((point) => point.map(Math.round)).join(' ');
  return `<polyline points="${path}" fill="none" stroke="${INK}"${dashes} marker-end="url(#head)"/>`;
}

/** Where the line from a box's centre to a point leaves the box. */
function exit(box: Box, [towardX, towardY]: readonly [number, number]): [number, number] {
  const [x, y] = centre(box);
  const share = Math.min(box.width / 2 / Math.abs(towardX - x), box.height / 2 / Math.abs(towardY - y));
  return [x + (towardX - x) * share, y + (towardY - y) * share];
}

function transition({ from, on, to }: Transition): string[] {
  const [start, end] = [boxOf(from), boxOf(to)];
  const [[startX], [endX]] = [centre(start), centre(end)];
  if (Math.abs(startX - endX) > PITCH) {
    // Other states lie in between, so the arrow goes round below them.
    const [bottom, below] = [end.y + end.height, end.y + end.height + 22];
    const points = [startX, start.y + start.height, startX, below, endX + 30, below, endX + 30, bottom];
    return [arrow([points], on), ...(on === 'SC' ? [] : [label(startX + 6, below - 40, on, 'start')])];
  }
  const [tail, head] = [exit(start, centre(end)), exit(end, centre(start))];
  const [x, y] = [(tail[0] + head[0]) / 2, (tail[1] + head[1]) / 2];
  const text = start.y === end.y ? label(x, y - 7, on) : label(x + 8, y + (start.y < end.y ? -6 : 16), on, 'start');
  return [arrow([tail, head], on), ...(on === 'SC' ? [] : [text])];
}

/** Stop and Abort act in so many states that each gets a frame round those states, and one arrow. */
function frame(command: 'Stop' | 'Abort', margin: number, fill: string): string[] {
  const own = TRANSITIONS.filter(({ on }) => on === command);
  const rows = ROWS.map((y) => own.map(({ from }) => boxOf(from)).filter((box) => box.y === y)).filter(
    (boxes) => boxes.length > 0,
  );
  const rightOf = (boxes: Box[]) => Math.max(...boxes.map(({ x, width }) => x + width)) + margin;
  // A row's frame reaches up to the top, and the rows that the whole grid spans share one right edge.
  const shapes = rows.map((boxes) => {
    const right = boxes[0]!.y === ROWS.at(-1) ? rightOf(boxes) : rightOf(rows.flat());
    const [x, y] = [LEFT - margin, ROWS[0]! - margin];
    return { x, y, width: right - x, height: boxes[0]!.y + 40 + 22 + margin - y };
  });
  const target = boxOf(own[0]!.to);
  const [x] = centre(target);
  const edge = Math.max(...shapes.filter((shape) => shape.x + shape.width > x).map(({ y, height }) => y + height));
  return [
    ...shapes.map((shape) => rectangle(shape, `fill="${fill}"`)),
    arrow([[x, edge, x, target.y]], command),
    label(x + 6, (edge + target.y) / 2 + 4, `${command} (${own.length} states)`, 'start'),
  ];
}

export function stateDiagram(): string {
  const states = STATES.flatMap((state, index) => {
    const [x, y] = centre(boxOf(state));
    const style = `fill="${isActing(state) ? '#cfe8d5' : '#fdf3d8'}" stroke="${INK}"`;
    return [rectangle(boxOf(state), style), label(x, y + 5, `${index + 1} ${state}`)];
  });
  const legend =
    'Green: acting states. Yellow: wait states. Solid: a command. Dashed: state complete. ' +
    'Stop and Abort act in every state of their frame.';
  return `${[
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" font-family="sans-serif" font-size="13">`,
    '<title>The PackML state model, generated from its transition table</title>',
    '<marker id="head" markerWidth="10" markerHeight="8" refX="10" refY="4" orient="auto">',
    `<path d="M0 0 10 4 0 8z" fill="${INK}"/></marker>`,
    rectangle({ x: 0, y: 0, width: WIDTH, height: HEIGHT }, 'fill="#fff"'),
    ...frame('Abort', 32, '#e4e9f0'),
    ...frame('Stop', 14, '#f8fafc'),
    ...TRANSITIONS.filter(({ on }) => on !== 'Stop' && on !== 'Abort').flatMap(transition),
    ...states,
    label(WIDTH / 2, HEIGHT - 22, legend),
    '</svg>',
  ].join('\n')}\n`;
}
