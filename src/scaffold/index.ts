import { basename } from 'node:path';
import { formatProblem, UserError } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import { aliasFile, nodeFiles } from './generate/bench-files.ts';
import { declarations, SCALING_PROGRAM } from './generate/declarations.ts';
import { loopProgram } from './generate/loop-program.ts';
import { loopScenario } from './generate/loop-scenario.ts';
import { readme } from './generate/readme.ts';
import { census } from './generate/wording.ts';
import { planProject } from './layout/plan.ts';
import type { Numbering } from './list/io-list.ts';
import { readIoList } from './list/read.ts';
import { writeProject } from './project-files.ts';
import { templateFiles } from './template.ts';

const nextStep = (folder: string): string =>
  `Next: wago-sim run ${/^[\w./\\:-]+$/.test(folder) ? folder : `"${folder}"`} --pdf`;

/** Copies a bundled example, and returns the lines that tell the user so. */
export function initFromTemplate(folder: string, template: string): string[] {
  writeProject(folder, templateFiles(template));
  return [`Made ${folder} from the ${template} template.`, nextStep(folder)];
}

/** Makes a project with a loop check, and returns the lines that tell the user what was placed and what was not. */
export async function initFromList(folder: string, file: string, numbering: Numbering): Promise<string[]> {
  const plan = planProject(await readIoList(file, numbering), numbering);
  const { points, unplaced, notes } = plan;
  if (points.length === 0) throw new UserError('the list has no point that can be placed', { file }, unplaced);

  const source = basename(file);
  const files = new Map([
    ...nodeFiles(plan),
    ['io.yaml', aliasFile(plan)],
    ['io.st', declarations(plan)],
    ['scaling.st', SCALING_PROGRAM],
    ['loop-check.st', loopProgram(plan)],
    ['loop-check.yaml', loopScenario(plan, source)],
    ['README.md', readme(plan, source)],
  ]);
  writeProject(folder, files);
  return [
    `Made ${folder} from ${file}: ${census(plan)}.`,
    ...notes.map((note) => `Note: ${note}`),
    ...(unplaced.length > 0 ? [`${counted(unplaced.length, 'row')} not placed, and so not checked:`] : []),
    ...unplaced.map((problem) => `  ${formatProblem(problem)}`),
    nextStep(folder),
  ];
}
