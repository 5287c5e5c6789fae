// Drives a real VS Code workbench (code-server in headless Chromium).
// The server has no password, so it listens on loopback only.
// Env: CODE_SERVER and CHROMIUM (default: found on PATH). Paths must not contain spaces.
import { execFileSync, spawn } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

/** Only a failing test ever waits this long, so it allows for a busy machine. */
const PATIENCE_MS = 60_000;
const root = path.resolve(import.meta.dirname, '../..');
const SERVER_FLAGS =
  '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy'.split(' ');
const BROWSER_FLAGS =
  '--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync'.split(
    ' ',
  );
const SETTINGS = {
  'workbench.startupEditor': 'none',
  'chat.disableAIFeatures': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'files.autoSave': 'off',
  // A hover that opens under the pointer swallows the next click.
  'workbench.hover.delay': 3_600_000,
  // A webview takes the focus as it loads, which would close a list that has been opened since.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'window.dialogStyle': 'custom',
  'git.openRepositoryInParentFolders': 'never',
};

function locate(name) {
  const candidates = name.includes('/')
    ? [name]
    : process.env.PATH.split(path.delimiter).map((d) => path.join(d, name));
  const found = candidates.find((file) => fs.existsSync(file));
  if (!found) throw new Error(`${name} not found; put it on PATH or set CODE_SERVER / CHROMIUM`);
  return fs.realpathSync(found);
}

export const launchBrowser = () =>
  chromium.launch({ executablePath: locate(process.env.CHROMIUM ?? 'chromium'), args: BROWSER_FLAGS });

/**
 * The path of a .vsix of what is in dist/ now. It is named after its contents, so that every test file of a run
 * shares one, and it is renamed into place, so that two which make it at once do not clash.
 */
export async function packagedExtension() {
  const { packageExtension } = await import('../../scripts/package.mjs');
  const { listFiles, PackageManager } = await import('@vscode/vsce');
  const files = await listFiles({ cwd: root, packageManager: PackageManager.None });
  const hash = createHash('sha256');
  for (const file of files.filter((name) => !name.startsWith('dist/page/')).sort())
    hash.update(file).update(fs.readFileSync(path.join(root, file)));
  const folder = path.join(root, '.vscode-test', 'packages');
  const vsix = path.join(folder, `${hash.digest('hex').slice(0, 16)}.vsix`);
  if (fs.existsSync(vsix)) return vsix;
  fs.mkdirSync(folder, { recursive: true });
  const older = fs.readdirSync(folder).filter((name) => name.endsWith('.vsix') && name !== path.basename(vsix));
  for (const name of older) fs.rmSync(path.join(folder, name), { force: true });
  const packagePath = `${vsix}.${randomUUID()}`;
  await packageExtension(packagePath);
  fs.renameSync(packagePath, vsix);
  return vsix;
}

/** Polls `probe` until it gives a truthy value. */
export async function until(probe, what, timeout = PATIENCE_MS, pause = 100) {
  for (const end = Date.now() + timeout; Date.now() < end; await sleep(pause)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

/** What a person does in the workbench. Each step waits for the state that it needs, and acts once. */
function workbench(page) {
  const input = page.locator('.quick-input-box input');
  const row = (label) => page.locator('.quick-input-list .label-name').getByText(label, { exact: true }).first();
  const focused = page.locator('.quick-input-list .monaco-list-row.focused .label-name').first();
  const settled = () => page.locator('.quick-input-progress.active').waitFor({ state: 'detached' });

  /** Commands and files are listed only once extensions and search are ready, and a list is made only on typing. */
  async function find(query, label) {
    if (await input.isVisible()) await input.press('Escape');
    await page.locator('.command-center-center').click();
    await until(async () => {
      await input.fill('');
      await input.fill(query);
      const listed = row(label).waitFor({ timeout: 3000 });
      return listed.then(() => true).catch(() => false);
    }, `"${label}" in the palette`);
  }
  /** A list that is redrawn between the press and the release of a click loses it, but never a key. */
  async function choose(label) {
    await row(label).waitFor();
    await settled();
    await until(
      async () => {
        if ((await focused.allTextContents())[0] === label) return true;
        await input.press('ArrowDown');
      },
      `"${label}" to be selected`,
      PATIENCE_MS,
      0,
    );
    await input.press('Enter');
  }
  const shows = (frame, text, within) =>
    frame
      .locator(within)
      .getByText(text)
      .first()
      .isVisible()
      .catch(() => false);
  /** A webview in a hidden tab keeps its content, and only the element that holds it is hidden. */
  async function inView(frame) {
    const holder = await frame
      .parentFrame()
      ?.frameElement()
      .catch(() => undefined);
    return holder?.isVisible().catch(() => false);
  }
  const editor = {
    page,
    /** Picks a row of the quick pick that is open, or about to open. */
    choose,
    /** Until the extension is known, a report would open as text. */
    async ready() {
      await find('>Fairset: Compare Report', 'Fairset: Compare Report');
      await input.press('Escape');
    },
    async reload() {
      await Promise.all([page.waitForEvent('load'), editor.runCommand('Developer: Reload Window')]);
      await editor.ready();
    },
    /** Picks from the context menu that is open. A menu ignores a click that comes too soon, but never a key. */
    async chooseFromMenu(label) {
      await page.getByRole('menuitem', { name: label }).hover();
      await page.keyboard.press('Enter');
    },
    /** Accepts a file dialog once its path matches `offered`, after typing `typed` in its place if that is given. */
    async acceptPath(offered, typed) {
      await until(
        async () => (await input.isVisible()) && offered.test(await input.inputValue()),
        `a dialog at ${offered}`,
      );
      // The dialog rewrites its path when a folder has been listed, so a name is typed only after that.
      await row('..').waitFor();
      const folderOf = (file) => file.slice(0, file.lastIndexOf('/') + 1);
      if (typed && folderOf(typed) !== folderOf(await input.inputValue())) {
        const listed = () => page.locator('.quick-input-list').textContent();
        const before = await listed();
        await input.fill(folderOf(typed));
        await until(async () => (await listed()) !== before, `the files of ${folderOf(typed)}`);
      }
      if (typed) await input.fill(typed);
      await settled();
      await input.press('Enter');
    },
    async confirmOverwrite() {
      await page.locator('.quick-input-widget').getByText('already exists').waitFor();
      await input.press('Enter');
    },
    /** Answers the input box whose title or prompt has this text. */
    async type(prompt, text) {
      await page.locator('.quick-input-widget').getByText(prompt).first().waitFor();
      await input.fill(text);
      await input.press('Enter');
    },
    /** `title` is the whole palette label, such as "Notebook: Run All". */
    async runCommand(title) {
      await find(`>${title}`, title);
      await choose(title);
    },
    /** The titles that the palette offers which start so. */
    async commands(start) {
      await find(`>${start}`, 'Fairset: Show Log');
      const titles = await page.locator('.quick-input-list .label-name').allTextContents();
      await input.press('Escape');
      return titles.filter((title) => title.startsWith(start));
    },
    async openFile(file) {
      const name = path.basename(file);
      await find(file, name);
      await choose(name);
      await page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
    },
    /** Closes every tab, discarding its edits, and clears the notifications. */
    async closeAll() {
      await editor.runCommand('View: Close All Editors');
      const discard = page.getByRole('button', { name: "Don't Save" });
      await until(async () => {
        if (await discard.isVisible()) await discard.click();
        return (await page.locator('.tabs-container .tab').count()) === 0;
      }, 'every tab to close');
      if (await page.locator('.notification-toast').first().isVisible())
        await editor.runCommand('Notifications: Clear All Notifications');
    },
    /** The webview, custom editor or notebook output frame that shows `text` (string or RegExp). */
    findFrame: (text, { within = 'body' } = {}) =>
      until(async () => {
        for (const frame of page.frames())
          if ((await inView(frame)) && (await shows(frame, text, within))) return frame;
      }, `a frame showing ${text}`),
    screenshot: (file) => page.screenshot({ path: file }),
  };
  return editor;
}

/** Opens `folder` with `vsix` installed: by default this project's, and with `null` none. `onPage(page)` runs before the workbench loads. */
export async function launch({ folder, vsix, settings, payload, onPage, trusted = true }) {
  if (vsix === undefined) vsix = await packagedExtension();
  const bin = locate(process.env.CODE_SERVER ?? 'code-server');
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'editor-'));
  fs.mkdirSync(`${home}/data/User`, { recursive: true });
  fs.writeFileSync(`${home}/data/User/settings.json`, JSON.stringify({ ...SETTINGS, ...settings }));
  const dirs = [
    '--config',
    `${home}/config.yaml`,
    '--user-data-dir',
    `${home}/data`,
    '--extensions-dir',
    `${home}/ext`,
  ];
  // The launcher script runs whichever `node` comes first, and needs the Node 22 that lies beside it.
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', PATH: path.dirname(bin) + path.delimiter + process.env.PATH };
  let server,
    browser,
    page,
    log = '';
  const cleanUp = () => {
    try {
      if (server) process.kill(-server.pid, 'SIGKILL');
    } catch {
      /* our process group is already gone */
    }
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  const close = async () => {
    process.off('exit', cleanUp);
    try {
      await browser?.close();
    } finally {
      cleanUp();
    }
  };
  process.once('exit', cleanUp);
  try {
    if (vsix) execFileSync(bin, [...dirs, '--install-extension', path.resolve(vsix)], { env, stdio: 'pipe' });
    server = spawn(bin, [...dirs, ...SERVER_FLAGS, ...(trusted ? ['--disable-workspace-trust'] : [])], {
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (log += chunk));
    await once(server, 'spawn');
    const [, origin] = await until(() => {
      if (server.exitCode !== null) throw new Error(`code-server exited:\n${log}`);
      return log.match(/listening on (http:\/\/127\.0\.0\.1:\d+)\//);
    }, 'code-server');
    browser = await launchBrowser();
    page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await onPage?.(page);
    const query = new URLSearchParams({
      folder: path.resolve(folder),
      ...(payload && { payload: JSON.stringify(payload) }),
    });
    await page.goto(`${origin}/?${query}`);
    await page.waitForSelector('.monaco-workbench .explorer-folders-view', { state: 'attached' });
    if (vsix) await workbench(page).ready();
  } catch (error) {
    await close();
    throw error;
  }
  return { ...workbench(page), close };
}

/** Runs a module exporting run() in the extension host, as @vscode/test-electron does. Gives the exit code. */
export async function runExtensionTests({
  extensionDevelopmentPath,
  extensionTestsPath,
  timeout = 300_000,
  ...options
}) {
  const remote = (file) => `vscode-remote://remote${path.resolve(file)}`;
  const payload = [
    ['extensionDevelopmentPath', remote(extensionDevelopmentPath)],
    ['extensionTestsPath', remote(extensionTestsPath)],
  ];
  let result;
  const editor = await launch({
    vsix: null,
    ...options,
    payload,
    onPage: async (page) => {
      await page.exposeFunction('codeAutomationLog', (_level, args) => console.log(...args));
      await page.exposeFunction('codeAutomationExit', (code) => {
        result = { code };
      });
    },
  });
  try {
    return (await until(() => result, 'the extension tests', timeout)).code;
  } finally {
    await editor.close();
  }
}
