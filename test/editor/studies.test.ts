// Studies in the packaged extension, in a real editor.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { violations } from '../support/accessibility.mjs';
import { launch } from '../support/editor.mjs';
import { fakeServer } from '../support/fake-server.js';
import { describeWith } from '../support/needs.js';
import { fakeProxy, HOST } from '../support/proxy.js';
import { everythingIn, KEY, logRows, predictions, studyFolder } from '../models/study.js';
import { useEditor } from './suite.js';

describeWith(['editor'], 'a study in the editor', () => {
  let folder, frame;
  const editor = useEditor(() => {
    folder = studyFolder(
      { items: 20 },
      {
        'wide.csv': predictions((row) => ({ shift: row % 3 ? 'day' : 'night' })),
        'typo.study.json': '{"study": "evaluate", "data": "data.csv", "itmes": 3}',
      },
    );
    mkdirSync(path.join(folder, '.vscode'));
    const workspaceChoice = { 'fairset.model.provider': 'simulated', 'fairset.model.name': 'simulated' };
    writeFileSync(path.join(folder, '.vscode', 'settings.json'), JSON.stringify(workspaceChoice));
    const provider = `vscode-remote://remote${path.join(import.meta.dirname, '../models/language-model')}`;
    return { folder, payload: [['extensionDevelopmentPath', provider]] };
  });

  const press = (name: string) => frame.getByRole('button', { name, exact: true }).click();
  const shows = (text: string | RegExp) => frame.getByText(text).first().waitFor();

  it(
    "chooses a server, not the workspace's model, then estimates, runs, cancels, resumes and browses",
    { timeout: 240_000 },
    async () => {
      let hold = true;
      const server = await fakeServer(({ path, number }) => {
        if (path === '/v1/models') return { body: { data: [{ id: 'tiny' }] } };
        return hold && number > 26 ? new Promise(() => {}) : number === 5 ? '<b>unhappy</b>' : '**c10**';
      });
      await editor.openFile('a.study.json');
      await editor.runCommand('Fairset: Run Study');
      await editor.choose('OpenAI-compatible server');
      await editor.type("The server's address", server.baseUrl);
      await editor.type('The key for', KEY);
      await editor.choose('tiny');

      frame = await editor.findFrame('An example prompt');
      await shows(`${server.baseUrl}, a server on this machine`);
      expect(server.requests.map(({ prompt }) => prompt)).toEqual(['', 'Reply with the word "ready".']);
      expect(await violations(frame)).toEqual([]);

      await press('Start');
      await shows('24 of 40');
      await shows('Accuracy (provisional)');
      await press('Cancel');
      await shows('The report covers only what is finished');
      hold = false;
      await press('Resume');
      await shows('24 are already in the journal');
      await press('Start');
      await frame.getByRole('button', { name: 'Run Again' }).waitFor();
      expect(await logRows(path.join(folder, 'a.tiny.log.csv'))).toHaveLength(40);

      await press('Browse Decisions');
      await shows('1 to 25 of 40');
      await press('Next');
      await shows('26 to 40 of 40');
      await frame.getByLabel('Answer').selectOption('invalid');
      await shows('1 to 1 of 1');
      await frame.locator('summary').click();
      expect(await frame.locator('pre').allTextContents()).toEqual([server.requests[4].prompt, '<b>unhappy</b>']);
      expect(await violations(frame)).toEqual([]);

      expect(new Set(server.requests.map(({ headers }) => headers.authorization))).toEqual(new Set([`Bearer ${KEY}`]));
      expect(everythingIn(folder)).not.toContain(KEY);
    },
  );

  it('sends the saved key to no other server, asks again for a refused one, and keeps the address and the old model', async () => {
    const other = await fakeServer(() => ({ status: 401, body: { error: { message: 'Who is this?' } } }));
    await press('Back');
    await editor.runCommand('Fairset: Choose Model');
    await editor.choose('OpenAI-compatible server');
    await editor.type("The server's address", other.baseUrl);
    await editor.type('if none is needed', '');
    await editor.page.locator('.quick-input-message').getByText('The server wants a key').waitFor();
    await editor.page.keyboard.press('Escape');
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    await editor.runCommand('Fairset: Choose Model');
    await editor.choose('OpenAI-compatible server');
    await expect.poll(() => editor.page.locator('.quick-input-box input').inputValue()).toBe(other.baseUrl);
    await editor.page.keyboard.press('Escape');
    await press('Run Again');
    await shows('a.study.json · tiny');
  });

  it("asks the editor's own model, tells a filter, a spent quota and a block apart, and resumes", async () => {
    await editor.runCommand('Fairset: Choose Model');
    await editor.choose("The editor's models");
    await editor.choose('Parrot');
    await editor.page.locator('.notifications-toasts').getByText('test/parrot answered').waitFor();
    await press('Run Again');
    await press('Start');
    await shows('The quota is spent for test/parrot');
    await frame.getByRole('button', { name: 'Choose Model' }).waitFor();
    await press('Resume');
    await press('Start');
    await shows('Fairset is blocked for now');
    await press('Resume');
    await press('Start');
    await frame.getByRole('button', { name: 'Run Again' }).waitFor();
    const rows = await logRows(path.join(folder, 'a.test-parrot.log.csv'));
    expect(rows.map(({ answer, status }) => answer || status)).toEqual(
      Array(20).fill(['happy', 'c10']).flat().with(0, 'refused'),
    );
  });

  it('starts from a table, asks for its group, and saves a study file', async () => {
    await editor.openFile('wide.csv');
    await editor.runCommand('Fairset: Evaluate Decisions with an LLM');
    frame = await editor.findFrame('Save as Study');
    await press('Choose the group');
    await editor.choose('team');
    await shows('An example prompt');
    await editor.runCommand('Fairset: Choose Model');
    await editor.choose('Simulated');
    await shows('nothing leaves this machine');
    await press('Save as Study');
    await editor.acceptPath(/wide\.study\.json$/);
    const saved = JSON.parse(await editor.saved('wide.study.json'));
    expect(saved).toMatchObject({ study: 'evaluate', data: 'wide.csv', group: ['team'], items: 400 });
  });

  it('underlines a mistake in a study file', async () => {
    await editor.openFile('typo.study.json');
    await editor.runCommand('Problems: Focus on Problems View');
    await editor.page.getByText('Property itmes is not allowed').first().waitFor();
  });
});

describeWith(['editor'], 'an editor with a proxy', () => {
  it(
    'sends prompts through it, and offers to raise a token limit that stopped the run',
    { timeout: 240_000 },
    async () => {
      const server = await fakeServer(({ body }) =>
        body.max_tokens > 1024 ? 'c1' : { content: '', finish: 'length' },
      );
      const proxy = await fakeProxy(server);
      const settings = {
        'http.proxy': proxy.url,
        'fairset.model.name': 'm',
        'fairset.model.baseUrl': `http://${HOST}/v1`,
      };
      const editor = await launch({ folder: studyFolder(), settings });
      onTestFinished(() => editor.close());
      await editor.openFile('a.study.json');
      await editor.runCommand('Fairset: Run Study');
      const frame = await editor.findFrame('An example prompt');
      for (const name of ['Start', 'Raise Token Limit', 'Start'])
        await frame.getByRole('button', { name, exact: true }).click();
      await frame.getByRole('button', { name: 'Browse Decisions' }).waitFor();
      expect([server.requests.length, proxy.asked[0]]).toEqual([3 + 8, expect.stringContaining(HOST)]);
    },
  );
});
