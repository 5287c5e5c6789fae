// The packaged extension in a real workbench, whose browser shares the machine with it.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../test/support/editor.mjs';
import { median } from '../bench.mjs';
import { withEditor } from '../editor.mjs';
import { writePredictions } from '../workloads.mjs';

/** The time at which a frame's page last finished drawing, if it has. */
const drawnAt = (frame) =>
  frame
    .evaluate(() => performance.timeOrigin + performance.getEntriesByName('fairset-drawn').at(-1).startTime)
    .catch(() => undefined);

/** Runs the audit command, and gives the dashboard's frame and the milliseconds until its charts were drawn. */
async function openAudit({ page }, ask, file) {
  const start = await ask('startAudit', file);
  await ask('whenIdle');
  const hasChart = (frame) => frame.evaluate(() => !!document.querySelector('.plot svg')).catch(() => false);
  const frame = await until(async () => {
    for (const frame of page.frames()) if ((await drawnAt(frame)) > start && (await hasChart(frame))) return frame;
  }, 'a chart');
  return { frame, milliseconds: (await drawnAt(frame)) - start };
}

/** Milliseconds from a change in the α field to the charts in view being painted again. */
const changeAlpha = (frame, alpha) =>
  frame.evaluate(
    (value) =>
      new Promise((resolve, reject) => {
        const start = performance.now();
        new PerformanceObserver((marks, observer) => {
          const [drawn] = marks.getEntriesByName('fairset-drawn');
          if (!drawn) return;
          observer.disconnect();
          if (document.querySelector('.plot svg')) resolve(drawn.startTime - start);
          else reject(new Error(`No chart was drawn at α = ${value}.`));
        }).observe({ type: 'mark' });
        Object.assign(document.querySelector('[data-key="alpha"]'), { value }).dispatchEvent(new Event('change'));
      }),
    String(alpha),
  );

/** Without `ask`, each change comes half a second after the last was drawn, whatever is still running. */
async function redrawTime(bench, frame, ask) {
  const times = [];
  for (let round = 1; round <= 2 * bench.rounds; round++) {
    await ask?.('whenIdle');
    await sleep(500);
    times.push(await changeAlpha(frame, 0.1 + round / 200));
  }
  return median(times);
}

export default {
  async audit(bench) {
    const [paper, tall] = [bench.workload('paper'), bench.workload('tall')];
    await withEditor(bench, async (editor, ask) => {
      const record = (job, milliseconds, atMost) => bench.record(`Editor: ${job}`, milliseconds, 'ms', { atMost });
      const activation = await ask('activate');
      record('activation', activation, 50);
      const first = await openAudit(editor, ask, paper);
      // A first command has to wait for the activation too.
      record('first command to first chart, `paper`', activation + first.milliseconds, 1000);
      record('a changed α redrawn, `paper`', await redrawTime(bench, first.frame, ask), 50);
      await ask('closeAll');
      record('a later command to first chart, `paper`', (await openAudit(editor, ask, paper)).milliseconds, 1000);
      await ask('closeAll');
      const large = await openAudit(editor, ask, tall);
      record('command to first chart, `tall`', large.milliseconds);
      record('a changed α redrawn, `tall`', await redrawTime(bench, large.frame, ask), 500);
      await large.frame.getByRole('heading', { name: 'Why the sizes differ' }).click();
      await large.frame.getByText('What the parts mean').evaluate((title) => title.scrollIntoView());
      await large.frame.getByText('Size gap by number of label clusters').waitFor();
      record('a changed α redrawn during the sweep over clusters, `tall`', await redrawTime(bench, large.frame));
      record('longest block of the extension host', await ask('longestBlock'), 50);
    });
  },

  async cancel(bench) {
    const huge = bench.workload('huge');
    await withEditor(bench, async (editor, ask) => {
      await ask('activate');
      await ask('startAudit', huge);
      const frame = await editor.findFrame(/^Reading/);
      await sleep(1000);
      const start = await frame.getByText('Cancel', { exact: true }).evaluate((button) => {
        button.click();
        return Date.now();
      });
      const idle = await ask('whenIdle');
      await frame.getByText('Cancelled').first().waitFor();
      const stopped = Math.max(idle, await drawnAt(frame));
      bench.record('Editor: cancel on `huge`, until the work has stopped', stopped - start, 'ms', { atMost: 500 });
      bench.record('Editor: longest block while reading `huge`', await ask('longestBlock'), 'ms', { atMost: 50 });
    });
  },

  async memory(bench) {
    // What a closed audit could leave behind, a worker or a report, is about as large for a small file.
    const small = bench.path('small.csv');
    writePredictions(small, { rows: 2000, classes: 10, seed: bench.seed });
    await withEditor(bench, async (_, ask) => {
      await ask('openAndClose', small, 10);
      const before = await ask('megabytes');
      await ask('openAndClose', small, 100);
      const after = await ask('megabytes');
      const growth = (job, kind, atMost) =>
        bench.record(`Editor: growth of ${job} over 100 audits`, after[kind] - before[kind], 'MB', { atMost });
      // What the host's own caches and allocator vary by. One leaked worker would be more than either.
      growth("the host's heap", 'heap', 5);
      growth("the host's resident memory", 'resident', 40);
    });
  },
};
