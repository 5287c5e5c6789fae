// What the first release saved and predicted. `node test/sets/pinned.mjs CLI` records it, given that release's cli.js.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inferSchema, initParser } from 'udsv';

const root = fileURLToPath(new URL('../..', import.meta.url));
export const PREDICTIONS = 'test/fixtures/pinned/predictions.json';

const EVERY_METHOD =
  'marginal,mondrian,label-clustered,group-clustered,backward,average-k,class-conditional,label-weighted,equal-size,equal-size-blind,adaptive-level';
const review = 'samples/review/v1.csv --group parttime';

/** What the saved report of each analysis leaves out. */
const RUNS = {
  methods: `audit ${review} --methods ${EVERY_METHOD} --size 4 --alphas 0.2 --repeats 3`,
  aps: `audit ${review} --score aps --empty keep --seed 3 --alpha 0.5 --methods marginal,mondrian,class-conditional`,
  raps: `audit ${review} --score raps --tune size --methods marginal,equal-size-blind`,
  saps: `audit ${review} --score saps --temperature 1.5 --methods marginal,equal-size`,
  pas: `audit ${review} --score pas --methods marginal,backward,adaptive-level`,
  bands: 'audit samples/insurance.csv --group gender --group age --bands 3 --methods mondrian',
  people: 'audit samples/insurance.csv --group gender --unit age --alpha 0.2 --min-group 5 --methods marginal',
  localized: 'audit samples/insurance.csv --group gender --features age,family --methods localized',
  'interval-bands': 'intervals samples/earnings_intervals.csv --group age --bands 4 --repeats 3',
  'interval-folds': 'intervals samples/synthetic_folds.csv',
  'defer-groups': 'defer samples/insurance.csv --group gender --budget 0.12 --within group --score aps',
};

/** Only the first release's, which recorded no `release`. */
export const savedReports = () =>
  ['test/fixtures/reports/format-1', 'test/fixtures/pinned']
    .flatMap((folder) =>
      readdirSync(join(root, folder)).flatMap((name) => (name.endsWith('.fairset.json') ? [`${folder}/${name}`] : [])),
    )
    .filter((path) => !readJson(path).release);

export const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

/** The text of a report's own input, or of a batch of it, which draws differently. Only early rows suit `pooled`. */
export function rowsFor(path, batch, method) {
  const text = readFileSync(join(root, path, '..', readJson(path).inputs[0].path), 'utf8');
  const [header, ...rows] = text.trimEnd().split('\n');
  return batch
    ? `${[header, ...(method === 'pooled' ? rows.slice(0, batch) : rows.slice(-batch))].join('\n')}\n`
    : text;
}

/** A digest of the predicted columns of `predict`'s CSV. */
export function digestOf(csv) {
  const predicted = ['decision', 'set', 'size', 'level', 'interval_lower', 'interval_upper', 'width'];
  const text = String(csv);
  const rows = initParser(inferSchema(text, { col: ',' }))
    .stringObjs(text)
    .map((row) => predicted.map((name) => row[name]));
  return createHash('sha256').update(JSON.stringify(rows)).digest('hex').slice(0, 16);
}

function record(cli) {
  const folder = mkdtempSync(join(tmpdir(), 'fairset-'));
  const run = (words) =>
    execFileSync(process.execPath, [cli, ...words], { cwd: root, maxBuffer: 2 ** 28, stdio: 'pipe' });
  for (const [name, command] of Object.entries(RUNS)) {
    run([...command.split(' '), '--out', `test/fixtures/pinned/${name}.fairset.json`]);
  }
  const predictions = [];
  for (const report of savedReports()) {
    const { analysis, calibration, options } = readJson(report);
    if (!calibration && analysis !== 'defer') continue;
    const isRandom = ['aps', 'raps', 'saps'].includes(options.score);
    for (const method of calibration ? Object.keys(calibration.methods) : ['stratcp']) {
      for (const batch of isRandom ? [0, 300] : [300]) {
        writeFileSync(join(folder, 'rows.csv'), rowsFor(report, batch, method));
        const digest = digestOf(run(['predict', report, join(folder, 'rows.csv'), '--method', method]));
        predictions.push(JSON.stringify({ report, method, batch, digest }));
      }
    }
  }
  writeFileSync(join(root, PREDICTIONS), `[\n${predictions.join(',\n')}\n]\n`);
  rmSync(folder, { recursive: true });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) record(process.argv[2]);
