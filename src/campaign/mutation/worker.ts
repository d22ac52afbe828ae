import { guarded } from '../grading.ts';
import { serveTasks } from '../pool/serve.ts';
import { brokenSurvey, brokenTrial, type Fate, Lab, type LabWork, type Survey } from './lab.ts';

await serveTasks<LabWork, never, Survey | Fate>((work) => {
  const { candidates, plans } = work;
  const lab = new Lab(work);
  return plans
    ? guarded((task, _, signal) => lab.trial(candidates[task]!, plans[task]!, signal), brokenTrial)
    : guarded((task, _, signal) => lab.survey(task, signal), brokenSurvey);
});
