// Which rows are for tuning, calibration and test.
import { Part } from '../../core/columns.js';
import { type Finding, info } from '../../core/finding.js';
import { plural, quoted } from '../../core/words.js';
import { levelFaults, refuseFaults } from '../../tables/faults.js';
import { countLevels } from '../../tables/levels.js';
import { columnKey, shown } from '../../tables/names.js';
import { findColumn } from './find.js';
import { profileOf } from './kinds.js';
import { remember, type Rows, sharedColumns } from './rows.js';

const USES = [
  ['training', /^train(ing)?(set)?$/],
  ['tuning', /^tun(e|ing)(set)?$/],
  ['calibration', /^(cal|calib|calibrate|calibration|conformali[sz]e)(set)?$/],
  ['validation', /^(val|valid|validate|validation|dev)(set)?$/],
  ['test', /^(test|testing|eval|evaluation|holdout)(set)?$/],
] as const;

const OTHER_NAMES = /^(data)?(split|set|subset|partition|part|fold|phase|stage|role|usage|sample)(name|type)?$/;

const useOf = (value: string) => USES.find(([, pattern]) => pattern.test(columnKey(value)))?.[0];

export function findSplit(rows: Rows, given: string | undefined, taken: readonly unknown[]): string | undefined {
  const columns = sharedColumns(rows);
  const firstCells = new Map(rows.columns.map((column, field) => [column, rows.sample[0][field]]));
  // A column called "set" or "fold" often means something else, so most of its values must agree; of any other, all.
  const likely = columns.filter((column) => {
    const named = OTHER_NAMES.test(columnKey(column));
    if (!named && !useOf(firstCells.get(column) ?? '')) return false;
    const { cells } = profileOf(rows, column);
    return named ? 2 * cells.filter(useOf).length > cells.length : cells.every(useOf);
  });
  const role = { option: 'split', holds: 'the split', names: ['split', ...likely] };
  return findColumn(given === undefined ? { name: rows.name, columns } : rows, role, given, taken);
}

async function readSplit(rows: Rows, split: string, findings: Finding[]): Promise<Uint8Array> {
  const [column] = (await rows.read({ text: [split] })).text;
  const uses = column.levels.map(useOf);
  const complaints = column.levels.map((level, code) =>
    uses[code] ? undefined : level === '' ? 'the split is blank' : `${shown(level)} is not a split`,
  );
  const remedy = 'Use calibration, test, tuning or train, or add --split "" for a random split.';
  await refuseFaults(rows, levelFaults(column.codes, complaints, split), 'bad-split', remedy);

  const has = (use: (typeof uses)[number]) => uses.includes(use);
  const validation = !has('calibration') ? 'calibration' : has('test') ? 'tuning' : 'test';
  const used = uses.map((use) => (use === 'training' ? 'unused' : use === 'validation' ? validation : use!));
  const counts = countLevels(column);
  const training = counts.reduce((total, rows, code) => total + (uses[code] === 'training' ? rows : 0), 0);
  if (training > 0) {
    const text = `Left out ${plural(training, 'training row')}: a model is too sure of the rows that it has seen.`;
    findings.push(info('training-rows', text));
  }
  if (has('validation') && has('calibration')) {
    findings.push(info('validation-rows', `The validation rows of ${quoted(split)} are used as ${validation} rows.`));
  }
  const lacking = rows.files ? undefined : (['calibration', 'test'] as const).find((use) => !used.includes(use));
  if (lacking) {
    const text = `${quoted(split)} marks no ${lacking} rows, so the rows that are not for training are split at random.`;
    findings.push(info('random-split', text));
  }
  const partOf = Uint8Array.from(used, (use) => Part[lacking && use !== 'unused' ? 'test' : use]);
  const parts = new Uint8Array(column.codes.length);
  for (let row = 0; row < parts.length; row++) parts[row] = partOf[column.codes[row]];
  return parts;
}

export function readParts(rows: Rows, split: string | undefined): Promise<{ parts?: Uint8Array; findings: Finding[] }> {
  return remember(rows, 'parts', [split], async () => {
    const findings: Finding[] = [];
    const marked = split === undefined ? undefined : await readSplit(rows, split, findings);
    if (!rows.files) return { parts: marked, findings };
    const mainRows = (await rows.files[0].read({})).rows;
    const parts = marked ?? new Uint8Array((await rows.read({})).rows).fill(Part.test);
    for (let row = 0; row < parts.length; row++) {
      if (parts[row] >= Part.calibration) parts[row] = row < mainRows ? Part.test : Part.calibration;
    }
    return { parts, findings };
  });
}
