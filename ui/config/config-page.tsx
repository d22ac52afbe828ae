import type { FunctionComponent } from 'preact';
import type { NodeSummary } from '../../src/web/api.ts';
import { Card, Empty } from '../parts/card.tsx';
import { useNode } from '../state/hooks.ts';
import { FileActions } from './file-actions.tsx';
import { MappingSection } from './mapping.tsx';
import { ModbusSection } from './modbus.tsx';
import { ModulesSection } from './modules.tsx';
import { NamesSection } from './names.tsx';
import { NetworkSection } from './network.tsx';
import { PointsSection } from './points.tsx';

interface Section {
  path: string;
  title: string;
  needs: NodeSummary['pages'][number];
  View: FunctionComponent<{ node: string }>;
}

const SECTIONS: Section[] = [
  { path: 'modules', title: 'I/O config', needs: 'modules', View: ModulesSection },
  { path: 'points', title: 'Points', needs: 'points', View: PointsSection },
  { path: 'names', title: 'Names and ranges', needs: 'modules', View: NamesSection },
  { path: 'network', title: 'Port settings', needs: 'network', View: NetworkSection },
  { path: 'modbus', title: 'Modbus settings', needs: 'coupler', View: ModbusSection },
  { path: 'mapping', title: 'Modbus mapping', needs: 'mapping', View: MappingSection },
];

export function ConfigPage({ section }: { section: string | undefined }) {
  const node = useNode();
  const sections = SECTIONS.filter(({ needs }) => node?.pages.includes(needs));
  const current = sections.find(({ path }) => path === section) ?? sections[0];
  if (!node || !current) {
    return (
      <Card title="Configuration" fill>
        <Empty title="Nothing can be configured here">
          Start the bench with <code>wago-sim serve</code> and a node file to edit it live.
        </Empty>
      </Card>
    );
  }
  return (
    <>
      <div class="row wrap">
        <nav class="pills grow" aria-label="Configuration">
          {sections.map(({ path, title }) => (
            <a key={path} href={`#/config/${path}`} aria-current={path === current.path ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <FileActions node={node} />
      </div>
      <current.View key={node.name} node={node.name} />
    </>
  );
}
