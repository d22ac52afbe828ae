import { existsSync } from 'node:fs';
import { eventually } from './modbus-wire.ts';
import { Started } from './process.ts';
import type { Project } from './project.ts';

/** Two pseudo-terminals joined by socat, as files in a project. */
export async function serialCable(project: Project, name = 'line') {
  const [slave, master] = [project.path(`${name}-slave`), project.path(`${name}-master`)];
  const socat = new Started('socat', [`pty,rawer,link=${slave}`, `pty,rawer,link=${master}`]);
  await eventually(() => existsSync(slave) && existsSync(master)).toBe(true);
  return { slave, master, socat };
}
