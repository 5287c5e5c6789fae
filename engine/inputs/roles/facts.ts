// Who each row is about and what it is for, read from the columns that row-roles.ts found.
import { Part } from '../../core/columns.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, listOf, plural, quoted } from '../../core/words.js';
import { pick } from '../../stats/arrays.js';
import { isMissing } from '../../tables/cells.js';
import { addFault, errorAt, levelFaults, noFaults, refuseFaults } from '../../tables/faults.js';
import { countLevels } from '../../tables/levels.js';
import { canonical, columnKey, shown } from '../../tables/names.js';
import { readNumbers } from '../../tables/numbers.js';
import type { Table } from '../../tables/table.js';
import type { RowFacts, RowRoles, Uses } from '../predictions.js';
import { readTimes } from '../times.js';
import { groupBy } from './groups.js';
import { filledColumn } from './key-columns.js';
import { profileOf } from './kinds.js';
import { findRowColumns, type OwnColumns, type RowColumns, useOf, WEIGHT } from './row-roles.js';
import { remember, type Rows, sharedColumns } from './rows.js';

export interface ResolvedFacts extends RowFacts {
  roles: RowRoles;
  /** Every column that has a role so far, but for the groups: what features and other groups may not be. */
  taken: string[];
}

async function readSplit(rows: Rows, split: string, findings: Finding[]) {
  const [column] = (await rows.read({ text: [split] })).text;
  const uses = column.levels.map(useOf);
  const complaints = column.levels.map((level, code) =>
    uses[code] ? undefined : level === '' ? 'the split is blank' : `${shown(level)} is not a split`,
  );
  const remedy = `Use calibration, test, tuning or train, or add ${mention('split', '')} for a random split.`;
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
  return { parts: pick(partOf, column.codes), allCalibrate: lacking === 'test' };
}

function readParts(
  rows: Rows,
  split: string | undefined,
): Promise<Pick<RowFacts, 'parts' | 'allCalibrate' | 'findings'>> {
  return remember(rows, 'parts', [split], async () => {
    const findings: Finding[] = [];
    const marked = split === undefined ? undefined : await readSplit(rows, split, findings);
    if (!rows.files) return { ...marked, findings };
    const mainRows = (await rows.files[0].read({})).rows;
    const parts = marked?.parts ?? new Uint8Array((await rows.read({})).rows).fill(Part.test);
    for (let row = 0; row < parts.length; row++) {
      if (parts[row] >= Part.calibration) parts[row] = row < mainRows ? Part.test : Part.calibration;
    }
    return { parts, findings };
  });
}

function crossingFindings(units: Int32Array, people: number, parts: Uint8Array, unit: string): Finding[] {
  const seen = new Uint8Array(people);
  for (let row = 0; row < units.length; row++) seen[units[row]] |= 1 << parts[row];
  const both = (1 << Part.calibration) | (1 << Part.test);
  const crossing = seen.filter((bits) => (bits & both) === both).length;
  if (crossing === 0) return [];
  const found = `${plural(crossing, 'value')} of ${quoted(unit)} ${crossing === 1 ? 'is' : 'are'} in both calibration and test rows`;
  return [
    warning('unit-in-both-parts', `${found}, so coverage may look better than it is on new people. Split by person.`),
  ];
}

/** No units if nobody has two rows. A row with a blank unit is a person of its own. */
function readUnits(rows: Rows, unit: string | undefined, parts?: Uint8Array) {
  return remember(rows, 'units', [unit, parts], async (): Promise<{ units?: Int32Array; findings: Finding[] }> => {
    if (unit === undefined) return { findings: [] };
    const [{ codes, levels }] = (await rows.read({ text: [unit] })).text;
    if (levels.length === codes.length) return { findings: [] };
    const known = new Map<string, number>();
    const personOf = Int32Array.from(levels, (level) => {
      if (isMissing(level)) return -1;
      const name = canonical(level);
      return known.get(name) ?? known.set(name, known.size).size - 1;
    });
    let people = known.size;
    const units = codes.map((code) => (personOf[code] < 0 ? people++ : personOf[code]));
    if (people === units.length) return { findings: [] };
    const found = `${quoted(unit)} repeats: ${count(units.length)} rows are about ${plural(people, 'person', 'people')}`;
    const findings = [
      info(
        'unit',
        `${found}, so splits and intervals count people, and thresholds rest on one row of each. Add ${mention('unit', '')} to count rows.`,
      ),
    ];
    return { units, findings: parts ? [...findings, ...crossingFindings(units, people, parts, unit)] : findings };
  });
}

const TOTAL = /^((grand |sub)?totals?|sum|average|mean):?$/i;

/**
 * A spreadsheet's last row of totals would count as a case. The first column is read for it only if
 * one of the `text` columns, which are read already, ends in a blank or in such a word.
 */
async function refuseTotalRow(table: Table, text: string[]): Promise<void> {
  const { rows, text: known } = await table.read({ text });
  const ends = known.map(({ codes, levels }) => levels[codes[rows - 1]]);
  if (!ends.some((cell) => cell === '' || TOTAL.test(cell))) return;
  const [first] = (await table.read({ text: [table.columns[0]] })).text;
  const code = first.codes[rows - 1];
  if (!TOTAL.test(first.levels[code]) || countLevels(first)[code] > 1) return;
  const place = await table.place(rows - 1, table.columns[0], `${shown(first.levels[code])} starts a row of totals`);
  throw errorAt('total-row', [place], 1, 'Remove it, so that each row is one case.');
}

/** An inferred identifier that turns out to repeat, or to be blank, is none. */
async function readKeys(rows: Rows, key: string | undefined, inferred: boolean, findings: Finding[]) {
  if (key === undefined) return undefined;
  const [keys] = (await rows.read({ text: [key] })).text;
  const shared = keys.codes.length - keys.levels.length;
  if (inferred) return shared > 0 || keys.levels.includes('') ? undefined : keys;
  if (shared > 0) {
    const text = `${quoted(key)} repeats in ${plural(shared, 'row')}, and rows with one key share their random draw. Name a column that is different in every row.`;
    findings.push(warning('repeated-key', text));
  }
  return filledColumn(rows, key);
}

/** Weights or counts: none is negative. */
export async function readAmounts(
  rows: Table,
  column: string,
  option: 'weight' | 'count',
  mayBeBlank = false,
): Promise<Float64Array> {
  const [values] = await readNumbers(rows, [column], mayBeBlank ? [column] : []);
  const faults = noFaults();
  values.forEach((value, row) => {
    if (value < 0 || (option === 'count' && value % 1)) addFault(faults, row, column, `${value} is not a ${option}`);
  });
  const remedy =
    option === 'count'
      ? 'Counts are whole numbers, from 0.'
      : `Correct it, or add ${mention('weight', '')} to use no weights.`;
  await refuseFaults(rows, faults, `bad-${option}`, remedy);
  if (option === 'count' || values.some((value) => value > 0)) return values;
  throw new InputError('bad-weight', `Every weight in ${quoted(column)} of ${rows.name} is 0.`);
}

/** A bare "weight" may be a body's, so it is only pointed out, and only where it could be used. */
function unusedWeights(rows: Rows, { group }: RowColumns, usable: boolean): Finding[] {
  const names = [...WEIGHT.names.map(columnKey), ...(usable ? ['weight', 'weights', 'wt', 'wgt', 'fnlwgt'] : [])];
  const column = sharedColumns(rows, group).find(
    (name) => names.includes(columnKey(name)) && profileOf(rows, name).kind === 'number',
  );
  if (column === undefined) return [];
  const text = usable
    ? `Every row counts alike. If ${quoted(column)} holds sample weights, add ${mention('weight', column)}: the figures may change much.`
    : `This analysis takes no weights, so every row counts alike, whatever ${quoted(column)} says.`;
  return [warning('weights-unused', text)];
}

/** Dates that nobody asked for stop nothing. */
async function readRowTimes(rows: Rows, time: string | undefined, inferred: boolean) {
  try {
    return time === undefined ? undefined : await readTimes(rows, time);
  } catch (error) {
    if (inferred && error instanceof InputError) return undefined;
    throw error;
  }
}

const MEMBERSHIP = /^(p|pr)[_. (]|prob|bisg/i;

function refuseMembership(rows: Rows, group: string[], given: RowRoles): void {
  const chances = group.filter((column) => {
    const { numbers, distinct } = profileOf(rows, column);
    return MEMBERSHIP.test(column) && distinct > 4 && numbers.every((value) => value >= 0 && value <= 1);
  });
  if (chances.length === 0 || given.bands) return;
  throw new InputError(
    'group-probabilities',
    `${listOf(chances.map(quoted))} of ${rows.name} ${chances.length > 1 ? 'hold' : 'holds'} probabilities of belonging to a group, and Fairset needs one group for each row. ` +
      `Compare the rows that surely belong with those that surely do not, as with ${mention('group', chances[0])} ${mention('bands', [0.2, 0.8])}. ` +
      'That is a gap between those rows, and may differ from the gap between the true groups.',
  );
}

/** The facts of any table of rows. The reader's `own` columns are read in the same pass, and then cost it nothing. */
export async function readRowFacts(
  rows: Rows,
  given: RowRoles,
  own: OwnColumns = {},
  uses: Uses = {},
): Promise<ResolvedFacts> {
  const columns = await findRowColumns(rows, given, own, uses);
  const { group, split, unit, key, weight, time, taken } = columns;
  refuseMembership(rows, group, given);
  const texts = [...(own.text ?? []), ...group, ...[split, unit].filter((column) => column !== undefined)];
  for (const file of rows.files ?? [rows]) await refuseTotalRow(file, texts);

  const grouping = await groupBy(rows, { ...given, group });
  const { parts, allCalibrate, findings: partFindings } = await readParts(rows, split);
  const { units, findings: unitFindings } = await readUnits(rows, unit, parts);
  const findings = [...rows.findings, ...grouping.findings, ...partFindings, ...unitFindings];
  const keys = await readKeys(rows, key, given.key === undefined, findings);
  const weights = uses.weight && weight ? await readAmounts(rows, weight, 'weight') : undefined;
  if (!weights) findings.push(...unusedWeights(rows, columns, !!uses.weight));
  const times = await readRowTimes(rows, time, given.time === undefined);
  const roles: RowRoles = {
    ...grouping.roles,
    split: split ?? '',
    unit: units || given.unit ? unit : '',
    ...(given.calibration && { calibration: given.calibration }),
    ...(given.where?.length && { where: given.where }),
    ...(uses.key && { key: keys ? key : '' }),
    ...(uses.weight && { weight: weight ?? '' }),
    ...(uses.time && { time: times ? time : '' }),
  };
  return { groups: grouping.groups, parts, allCalibrate, units, keys, weights, times, findings, roles, taken };
}
