import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runScenario } from '../../src/index.ts';
import { example, Project } from '../support/project.ts';

const cell = (path: string) => example('packaging-cell', path);

describe('the packaging cell', () => {
  it.each([
    ['baseline', 591, 125, 20, [98.5, 73.6, 86.2], 62.5],
    ['guard-interruption', 521, 110, 18, [86.8, 73.7, 85.9], 55],
    ['starved-infeed', 591, 93, 15, [98.5, 54.8, 86.1], 46.5],
  ])('gives the figures of %s', async (name, scans, good, scrap, factors, figure) => {
    const { verdict, signals, oee, production } = await runScenario(cell(`scenarios/${name}.yaml`));
    expect([verdict, signals.produced, oee!.oee]).toEqual(['PASS', good, figure]);
    expect(production).toMatchObject({ plannedMs: 600 * 50, producingMs: scans * 50, good, scrap });
    expect([oee!.availability, oee!.performance, oee!.quality].map((each) => Number(each.toFixed(1)))).toEqual(factors);
  });

  it('passes every scenario, with no gap between hazards, requirements and checks', async () => {
    const args = ['run', cell('.'), '--requirements', cell('requirements.yaml'), '--jobs', '1', '--out', './out'];
    const { status, stdout } = await new Project().cli(args);
    expect(stdout).toContain('7 of 7 scenarios passed');
    expect(status).toBe(0);
  });

  it('runs as the single file that OpenPLC takes', async () => {
    const { oee } = await runScenario(cell('scenarios/baseline.yaml'), { program: [cell('generated/openplc.st')] });
    expect(oee?.oee).toBe(62.5);
  });

  it.each([
    [
      'a stall count that wraps',
      'control/link-watchdog.st',
      'ELSIF stalls < MostStalls THEN',
      'ELSE',
      'dead-heartbeat',
      'SR-07',
    ],
    ['no link watchdog', 'control/main.st', ':= linkFault OR', ':=', 'link-loss', 'SR-06'],
    [
      'a command that latches',
      'generated/packml.st',
      'CmdChangeRequest := FALSE',
      'CmdChangeRequest := CmdRefused',
      'commands',
      'SR-11',
    ],
    [
      'a skipped state',
      'generated/packml.st',
      'StateCurrent := STARTING',
      'StateCurrent := EXECUTE',
      'baseline',
      'SR-10',
    ],
    ['running in Held', 'control/main.st', 'state = EXECUTE AND', 'state >= EXECUTE AND', 'commands', 'SR-09'],
    ['an ejector that never fires', 'control/main.st', 'running AND qc_fail', 'FALSE', 'baseline', 'SR-13'],
    [
      'a reset that nobody asked for',
      'control/main.st',
      'resetButton AND',
      'guard_closed AND',
      'safety-chain',
      'SR-03',
    ],
  ])('finds %s', async (_, file, right, wrong, scenario, requirement) => {
    const project = new Project();
    cpSync(cell('.'), project.folder, { recursive: true });
    writeFileSync(project.path(file), readFileSync(cell(file), 'utf8').replace(right, wrong));
    const { checks } = await project.run({}, `scenarios/${scenario}.yaml`);
    const failed = checks.filter(({ verdict }) => verdict === 'FAIL');
    expect(failed.flatMap(({ requirements }) => requirements)).toContain(requirement);
  });
});
