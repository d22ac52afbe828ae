import type { FunctionComponent } from 'preact';
import { ConfigPage } from '../config/config-page.tsx';
import { DiagnosticsPage } from '../pages/diagnostics.tsx';
import { ForcesPage } from '../pages/forces.tsx';
import { OverviewPage } from '../pages/overview.tsx';
import { PlcPage } from '../pages/plc.tsx';
import { ScenarioPage } from '../pages/scenario.tsx';
import { TrafficPage } from '../pages/traffic.tsx';
import { TrendsPage } from '../pages/trends.tsx';

export interface Page {
  path: string;
  title: string;
  /** `section` is what follows the path in the address. */
  View: FunctionComponent<{ section: string | undefined }>;
}

export const PAGES: readonly Page[] = [
  { path: 'overview', title: 'Overview', View: OverviewPage },
  { path: 'trends', title: 'Trends', View: TrendsPage },
  { path: 'forces', title: 'Forces and faults', View: ForcesPage },
  { path: 'diagnostics', title: 'Diagnostics', View: DiagnosticsPage },
  { path: 'traffic', title: 'Traffic', View: TrafficPage },
  { path: 'scenario', title: 'Scenario', View: ScenarioPage },
  { path: 'plc', title: 'PLC', View: PlcPage },
  { path: 'config', title: 'Configuration', View: ConfigPage },
];
