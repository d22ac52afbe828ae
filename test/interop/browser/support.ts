import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { type Browser, type BrowserContext, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { QUIET_FLAGS } from '../../support/chromium.ts';
import { type Started, startWagoSim } from '../../support/process.ts';
import { type Files, Project } from '../../support/project.ts';

const PATIENCE_MS = 20_000;
const DISABLED_FEATURES = [
  // The address bar's pop-ups and a spare renderer cost each window a second of CPU time.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'SpareRendererForSitePerProcess'],
  // This list replaces Playwright's, so those of that list that matter here are repeated.
  ...['MediaRouter', 'OptimizationHints', 'NetworkTimeServiceQuerying', 'PreconnectToSearch', 'AimEnabled'],
  ...['HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable', 'PaintHolding', 'DestroyProfileOnBrowserClose'],
];
const FLAGS = [`--disable-features=${DISABLED_FEATURES}`, ...QUIET_FLAGS];

export const eventually = <Value>(look: () => Value | Promise<Value>) =>
  expect.poll(look, { timeout: PATIENCE_MS, interval: 25 });

/** DI0, DO0, AI0, AO0, DI1 and an end module. */
export const NODE = `
  name: rack
  # The cabinet by the door.
  modules:
    - { article: 750-430, names: [start, stop] }
    - { article: 750-530, names: [pump] }
    - { article: AI_2, names: [level] }
    - AO_2
    - DI_16
    - 750-600
  `;

const MBPOLL_TABLES = { coil: '0', discrete: '1', input: '3', holding: '4' };
type Table = keyof typeof MBPOLL_TABLES;

/** mbpoll, with wire addresses. */
export class Master {
  constructor(
    private readonly port: string,
    private readonly unit = 1,
  ) {}

  async read(table: Table, address: number, count = 1): Promise<number[]> {
    const output = await this.run(table, address, ['-c', `${count}`, '127.0.0.1']);
    return [...output.matchAll(/^\[\d+\]:\s+(\d+)/gm)].map(([, value]) => Number(value));
  }

  async write(table: Table, address: number, value: number): Promise<void> {
    await this.run(table, address, ['127.0.0.1', `${value}`]);
  }

  private async run(table: Table, address: number, rest: string[]): Promise<string> {
    const common = ['-1', '-0', '-o', '10', '-p', this.port, '-a', `${this.unit}`];
    return (await promisify(execFile)('mbpoll', [...common, '-t', MBPOLL_TABLES[table], '-r', `${address}`, ...rest]))
      .stdout;
  }
}

/** The built command, and the pages that are open on it. */
export class Served {
  process!: Started;
  origin = '';

  constructor(
    private readonly browser: Browser,
    readonly project: Project,
    private readonly args: readonly string[],
  ) {}

  /** A second start takes the web port of the first, so that open pages find it. */
  async start(): Promise<this> {
    const webPort = this.origin ? new URL(this.origin).port : '0';
    this.process = startWagoSim([...this.args, '--port', '0', '--web-port', webPort], this.project.folder);
    this.origin = await this.process.printed(/(http:\/\/127\.0\.0\.1:\d+)/);
    return this;
  }

  /** A browser of its own, at the login. */
  async visit(path = ''): Promise<Page> {
    return this.load(await this.newBrowser(), path);
  }

  async open(path = '', username = 'admin'): Promise<Page> {
    const [page] = await this.openTabs([path], username);
    return page!;
  }

  /** Two pages at once, under one login. */
  openTwo(path = '', otherPath = path): Promise<[Page, Page]> {
    return this.openTabs([path, otherPath], 'admin') as Promise<[Page, Page]>;
  }

  private async openTabs(paths: string[], username: string): Promise<Page[]> {
    const context = await this.newBrowser();
    await context.request.post(`${this.origin}/api/auth/login`, { data: { username, password: 'simu' } });
    const pages = await Promise.all(paths.map((path) => this.load(context, path)));
    await Promise.all(pages.map(whenLive));
    return pages;
  }

  private async newBrowser(): Promise<BrowserContext> {
    const context = await this.browser.newContext({ viewport: { width: 1366, height: 900 } });
    context.setDefaultTimeout(PATIENCE_MS);
    onTestFinished(() => context.close());
    return context;
  }

  /** Its test fails on a script error, a CSP report or a request that goes elsewhere. */
  private async load(context: BrowserContext, path: string): Promise<Page> {
    const page = await context.newPage();
    const problems: string[] = [];
    const checkTarget = (url: string): void => {
      if (new URL(url).origin.replace(/^ws/, 'http') !== this.origin) problems.push(`request to ${url}`);
    };
    page.on('request', (request) => checkTarget(request.url()));
    page.on('websocket', (socket) => checkTarget(socket.url()));
    page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && problems.push(message.text()));
    onTestFinished(() => expect(problems).toEqual([]));
    await page.goto(`${this.origin}/#/${path}`);
    return page;
  }
}

const whenLive = (page: Page): Promise<void> => statusBar(page).getByText('Live', { exact: true }).waitFor();

export async function logIn(page: Page, username = 'admin'): Promise<void> {
  await page.getByLabel('User name').fill(username);
  await page.getByLabel('Password').fill('simu');
  await page.keyboard.press('Enter');
  await whenLive(page);
}

/** Starts Chromium for the tests of a file, and returns what starts a bench for one of them. */
export function inChromium(): (files?: Files, args?: readonly string[]) => Promise<Served> {
  let browser: Browser;
  beforeAll(async () => {
    const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
    browser = await chromium.launch({ executablePath, args: FLAGS });
  }, 60_000);
  afterAll(() => browser.close());
  return (files = {}, args = ['serve', '--node', 'node.yaml']) =>
    new Served(browser, new Project({ 'node.yaml': NODE, ...files }), args).start();
}

/** A master on the node that the page has chosen. */
export async function masterOf(page: Page, unit?: number): Promise<Master> {
  return new Master(/Modbus TCP 127\.0\.0\.1:(\d+)/.exec(await statusBar(page).innerText())![1]!, unit);
}

export const statusBar = (page: Page): Locator => page.getByRole('contentinfo');
export const card = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });
export const button = (within: Page | Locator, name: string): Locator =>
  within.getByRole('button', { name, exact: true });
export const toggle = (page: Page, name: string): Locator => page.getByRole('switch', { name, exact: true });
export const field = (within: Page | Locator, name: string): Locator =>
  within.getByRole('textbox', { name, exact: true });
export const alert = (page: Page, text: string | RegExp): Locator => page.getByRole('alert').filter({ hasText: text });

/** The value beside a label in a list of facts. */
export const fact = (page: Page, label: string): Promise<string> =>
  page
    .locator('.facts > div')
    .filter({ has: page.locator('dt', { hasText: label }) })
    .first()
    .locator('dd')
    .innerText();

export async function goTo(page: Page, ...links: string[]): Promise<void> {
  for (const name of links) await page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
}

export async function enter(input: Locator, text: string): Promise<void> {
  await input.fill(text);
  await input.press('Enter');
}

/** Of each row of a table, the texts under the given headings. */
export function rowsOf(page: Page, name: string, ...headings: string[]): Promise<string[][]> {
  return page.getByRole('table', { name, exact: true }).evaluate((table: HTMLTableElement, wanted) => {
    const [head = [], ...rows] = [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent.trim()));
    return rows.map((row) => wanted.map((heading) => row[head.indexOf(heading)]!));
  }, headings);
}

export async function downloadFrom(control: Locator): Promise<{ name: string; text: string }> {
  const [download] = await Promise.all([control.page().waitForEvent('download'), control.click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

export async function uploadTo(control: Locator, name: string, content: string | Buffer): Promise<void> {
  const [chooser] = await Promise.all([control.page().waitForEvent('filechooser'), control.click()]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
}
