import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { QUIET_FLAGS } from '../support/chromium.ts';
import { Project } from '../support/project.ts';

const NAMES = ['débit_Überlauf', 'στάθμη_νερού', 'уровень_воды'];
const MARKUP = '<script>document.title = 1</script>';
const ROWS = 70;

/** A failing run, with enough checks to fill several pages and one label that is longer than a page. */
async function failedRun(): Promise<Project> {
  const project = new Project({
    'test.yaml': `
      name: Приёмка
      plc: none
      variables: { ${NAMES.map((name) => `${name}: 0`)} }
      sequence:
        - wait: 1s
        - set: { ${NAMES.map((name) => `${name}: 5`)} }
        - assert: { ${NAMES.map((name) => `${name}: 6`)}, label: "${MARKUP}" }
        - assert: { ${NAMES[0]}: 5, label: ${'word '.repeat(900)} last-word }
        ${Array.from({ length: ROWS }, (_, n) => `- assert: { ${NAMES[1]}: 5, label: row-${n} }`).join('\n        ')}`,
  });
  await project.run({ out: project.path('out'), pdf: true });
  return project;
}

test('Poppler reads every check, name and page of the PDF', async () => {
  const project = await failedRun();
  const text = execFileSync('pdftotext', ['-enc', 'UTF-8', '-layout', project.path('out/report.pdf'), '-'], {
    encoding: 'utf8',
  });
  const pages = text.split('\f').slice(0, -1);
  expect(pages[0]).toMatch(/^Test report\s+Приёмка\s+FAIL\s+1 of 72 checks failed/);
  for (const name of NAMES) expect(text).toContain(`${name}: 0 to 5`);
  expect(text).toContain(`Check 1, FAIL: ${MARKUP}`);
  expect(text.match(/(?<!-)\bword\b/g)).toHaveLength(900);
  expect(text.match(/row-\d+/g)).toEqual(Array.from({ length: ROWS }, (_, n) => `row-${n}`));
  expect(pages.map((page) => /FAIL · .* · Приёмка\s+(Page .*)/.exec(page)?.[1])).toEqual(
    pages.map((_, index) => `Page ${index + 1} of ${pages.length}`),
  );
  expect(pages.at(-1)).toMatch(/Sign-off.*Signature.*Accepted by/s);
});

test('Chromium takes the labels of the HTML for text', async () => {
  const project = await failedRun();
  const flags = [
    '--headless',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...QUIET_FLAGS,
    `--user-data-dir=${project.path('profile')}`,
  ];
  const page = pathToFileURL(project.path('out/report.html')).href;
  const dom = execFileSync('chromium', [...flags, '--dump-dom', page], { encoding: 'utf8', stdio: 'pipe' });
  expect(dom).toContain('<title>Приёмка: test report, FAIL</title>');
  expect(dom).not.toContain('<script');
  expect(dom).toContain('Check 1, FAIL: &lt;script&gt;document.title = 1&lt;/script&gt;</h4>');
  for (const name of NAMES) expect(dom).toContain(`class="bold">${name}</text>`);
});
