export interface RecordingView {
  state: 'none' | 'recording' | 'stopped';
  actions: number;
  /** While it records, the changes of outputs so far. */
  checks: number;
  /** Why it stopped by itself, what the scenario leaves out, and how its replay went. */
  notes: string[];
}
