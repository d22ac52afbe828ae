import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runScenario } from '../../src/index.ts';
import { example, Project } from '../support/project.ts';

const STATION = example('pump-station');
const read = (path: string) => readFileSync(join(STATION, path), 'utf8').replaceAll('\r\n', '\n');
const filesIn = (folder: string) => readdirSync(join(STATION, folder)).map((name) => `${folder}/${name}`);

/** A copy of the example with one piece of one file replaced. */
function changed(file: string, right: string | RegExp, wrong: string): Project {
  const project = new Project();
  cpSync(STATION, project.folder, { recursive: true });
  const text = read(file).replace(right, wrong);
  if (text === read(file)) throw new Error(`${file} does not hold ${right}`);
  writeFileSync(project.path(file), text);
  return project;
}

const checkBuild = (folder: string) =>
  spawnSync(process.execPath, [join(folder, 'build.mjs'), '--check'], { encoding: 'utf8' });

// Counting coverage makes a simulated day take most of a minute.
describe('the pump station', { timeout: 150_000 }, () => {
  const control = filesIn('scenarios/control');
  const simulation = filesIn('scenarios/simulation');

  it('has 14 acceptance tests of the control and 6 of the simulation', () => {
    expect([control.length, simulation.length]).toEqual([14, 6]);
  });

  it.each([
    ...control,
    ...simulation,
    ...filesIn('scenarios/further'),
    'scenarios/closed-loop.yaml',
    'scenarios/single-faults.yaml',
    'scenarios/soak.yaml',
  ])('passes %s', async (file) => {
    const { verdict, reason } = await runScenario(join(STATION, file));
    expect(verdict, reason).toBe('PASS');
  });

  it('runs as the single file that OpenPLC takes', async () => {
    const { verdict, checks } = await runScenario(join(STATION, 'scenarios/control/14-time-to-breach.yaml'), {
      program: [join(STATION, 'generated/openplc-field.st')],
    });
    expect(verdict).toBe('PASS');
    expect(checks.map(({ actual }) => actual)).toContain('time_to_spill 5333 s, net_inflow 450 0.1 L/s');
  });
});

describe("the pump station's builds", () => {
  it('are up to date', () => {
    expect(checkBuild(STATION)).toMatchObject({ status: 0, stderr: '' });
  });

  it('are found out of date after a change of address', () => {
    const { status, stderr } = checkBuild(changed('points.mjs', "['QW', 20]", "['QW', 19]").folder);
    expect(status).toBe(1);
    expect(stderr).toContain('generated/register-map.csv is out of date');
  });

  it.each(['field', 'simulation'])('hold the same control program: %s', (build) => {
    expect(read(`generated/openplc-${build}.st`)).toContain(filesIn('control').map(read).join('\n'));
  });

  it('leave the inputs to the mux, and the model out of the control', () => {
    const inputs = [...read('generated/field-declarations.st').matchAll(/(\w+) AT %I/g)].map(([, name]) => name);
    const using = (pattern: RegExp) =>
      ['control', 'field', 'simulation'].flatMap(filesIn).filter((file) => pattern.test(read(file)));

    expect(inputs).toHaveLength(20);
    expect(using(/%[IQM]/i)).toEqual([]);
    expect(using(new RegExp(`\\b(${inputs.join('|')})\\b`, 'i'))).toEqual(['field/50-io-mux.st']);
    expect(using(/\bSim[A-Z]|\bModelled\b/).filter((file) => !file.startsWith('simulation/'))).toEqual([]);
    expect(read('generated/simulation-declarations.st')).not.toMatch(/%I|%Q[XW]100/);
  });
});

describe("the pump station's scenarios", () => {
  it.each([
    {
      bug: 'a no-flow timer that is a second short',
      file: 'control/20-pump.st',
      right: 'T#20s',
      wrong: 'T#19s',
      scenario: 'control/08-no-flow-trip',
      check: 'it trips after 20 s at 100 kPa',
    },
    {
      bug: 'a trip that clears itself',
      file: 'control/20-pump.st',
      right: 'ELSIF ResetTrip THEN',
      wrong: 'ELSE',
      scenario: 'control/09-thermal-trip',
      check: 'a reset while it was hot did nothing',
    },
    {
      bug: 'a pump that finishes its shortest run in a dry well',
      file: 'control/20-pump.st',
      right: 'NOT Available OR StopNow',
      wrong: 'NOT Available',
      scenario: 'control/11-low-low',
      check: 'the pump stops despite its shortest run',
    },
    {
      bug: 'a service that bars the only pump left',
      file: 'control/21-duty-select.st',
      right: 'IF Available[Pump] AND',
      wrong: 'IF Available[Pump] AND NOT ServiceDue[Pump] AND',
      scenario: 'control/06-service-due',
      check: 'the one that is due runs when no other can',
    },
    {
      bug: 'a filter that stalls in single precision',
      file: 'control/23-headroom.st',
      right: /Behind := \(Behind.*Behind - Discharge;/s,
      wrong: 'LastInflow := LastInflow + (Inflow - LastInflow) / 300.0; NetInflow := LastInflow - Discharge;',
      scenario: 'control/14-time-to-breach',
      check: 'it settles at 5333 s and 45.0 L/s and holds there',
    },
    {
      bug: "a pump that reads another's motor",
      file: 'control/30-control.st',
      right: 'ThermalOk[2]',
      wrong: 'ThermalOk[3]',
      scenario: 'further/wiring',
      check: 'pump 2: its motor',
    },
  ])('catch $bug', async ({ file, right, wrong, scenario, check }) => {
    const { verdict, checks } = await changed(file, right, wrong).run({}, `scenarios/${scenario}.yaml`);
    expect(verdict).toBe('FAIL');
    expect(checks.find((each) => each.verdict === 'FAIL')?.label).toBe(check);
  });
});
