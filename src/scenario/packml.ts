/** The PackML state model in its 2015 form, with Hold only from Execute. States and commands count from 1. */
export const STATES = [
  'Clearing',
  'Stopped',
  'Starting',
  'Idle',
  'Suspended',
  'Execute',
  'Stopping',
  'Aborting',
  'Aborted',
  'Holding',
  'Held',
  'Unholding',
  'Suspending',
  'Unsuspending',
  'Resetting',
  'Completing',
  'Complete',
] as const;
export const COMMANDS = ['Reset', 'Start', 'Stop', 'Hold', 'Unhold', 'Suspend', 'Unsuspend', 'Abort', 'Clear'] as const;

export type State = (typeof STATES)[number];

export interface Transition {
  readonly from: State;
  /** SC is "state complete": the machine's own signal, which nobody can send. */
  readonly on: (typeof COMMANDS)[number] | 'SC';
  readonly to: State;
}

const edges = (from: readonly State[], on: Transition['on'], to: State): Transition[] =>
  from.map((state) => ({ from: state, on, to }));
const allBut = (...states: State[]): State[] => STATES.filter((state) => !states.includes(state));

export const TRANSITIONS: readonly Transition[] = [
  ...edges(['Aborted'], 'Clear', 'Clearing'),
  ...edges(['Stopped', 'Complete'], 'Reset', 'Resetting'),
  ...edges(['Idle'], 'Start', 'Starting'),
  ...edges(['Execute'], 'Hold', 'Holding'),
  ...edges(['Held'], 'Unhold', 'Unholding'),
  ...edges(['Execute'], 'Suspend', 'Suspending'),
  ...edges(['Suspended'], 'Unsuspend', 'Unsuspending'),
  ...edges(allBut('Aborting', 'Aborted', 'Clearing', 'Stopping', 'Stopped'), 'Stop', 'Stopping'),
  ...edges(allBut('Aborting', 'Aborted'), 'Abort', 'Aborting'),
  ...edges(['Clearing', 'Stopping'], 'SC', 'Stopped'),
  ...edges(['Resetting'], 'SC', 'Idle'),
  ...edges(['Starting', 'Unholding', 'Unsuspending'], 'SC', 'Execute'),
  ...edges(['Holding'], 'SC', 'Held'),
  ...edges(['Suspending'], 'SC', 'Suspended'),
  ...edges(['Execute'], 'SC', 'Completing'),
  ...edges(['Completing'], 'SC', 'Complete'),
  ...edges(['Aborting'], 'SC', 'Aborted'),
];

/** An acting state can end by itself; a wait state ends only on a command. */
export const isActing = (state: State): boolean => TRANSITIONS.some(({ from, on }) => from === state && on === 'SC');

/** The fewest acting states that lie between two states: none for a transition, undefined if there is no such way. */
export function actingStatesBetween(start: State, end: State): State[] | undefined {
  const ways = new Map<State, State[]>([[start, []]]);
  for (const [state, way] of ways) {
    for (const { to } of TRANSITIONS.filter(({ from }) => from === state)) {
      if (to === end) return way;
      if (isActing(to) && !ways.has(to)) ways.set(to, [...way, to]);
    }
  }
  return undefined;
}
