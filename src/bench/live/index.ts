export type * from './config-views.ts';
export type { Configuration } from './configuration.ts';
export type { Deed } from './deeds.ts';
export type { Hand } from './hand.ts';
export { Refusal } from './hand-rules.ts';
export { LiveBench, type LiveOptions } from './live-bench.ts';
export { Panel } from './panel.ts';
export { ScenarioProgress } from './progress.ts';
export type * from './views.ts';
