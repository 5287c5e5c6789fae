// Groups from columns: names tidied, numbers cut into bands that include their lower end, and several intersected.
import type { Categorical } from '../../core/columns.js';
import { aboutRows, type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import { isMissing, parseNumber } from '../../tables/cells.js';
import { countLevels, recode, renameLevels } from '../../tables/levels.js';
import { checkLimit, limitOf } from '../../tables/limits.js';
import { canonical, inNaturalOrder, spellingKey } from '../../tables/names.js';
import type { DecimalMark, Table } from '../../tables/table.js';
import { bandNames, bandOf, groupName, MISSING_GROUP } from '../group-names.js';
import type { RowRoles } from '../predictions.js';
import { givenColumn } from './find.js';
import { isNamedCode, MOST_CODES } from './kinds.js';
import { remember } from './rows.js';

/** Each level's number (NaN where it is missing), or undefined if some level is no number. */
function levelNumbers({ levels }: Categorical, mark: DecimalMark): Float64Array | undefined {
  const values = new Float64Array(levels.length);
  for (let code = 0; code < levels.length; code++) {
    const value = parseNumber(levels[code], mark);
    if (value === undefined) return undefined;
    values[code] = value;
  }
  return levels.every(isMissing) ? undefined : values;
}

function isQuantity(column: string, values: Float64Array): boolean {
  const present = values.filter((value) => !Number.isNaN(value));
  return present.every(Number.isInteger) ? present.length > MOST_CODES && !isNamedCode(column) : present.length > 4;
}

/** No bands keeps every value as a group of its own. */
const isNoBands = (bands: readonly number[] | undefined): boolean => bands?.length === 1 && bands[0] === 0;

function equalCuts(column: Categorical, values: Float64Array, bands: number): number[] {
  const counts = countLevels(column);
  const sorted = new Float64Array(column.codes.length);
  let rows = 0;
  for (let code = 0; code < values.length; code++)
    for (let copies = Number.isFinite(values[code]) ? counts[code] : 0; copies > 0; copies--)
      sorted[rows++] = values[code];
  const present = sorted.subarray(0, rows).sort();
  const aboveLeast = present.find((value) => value > present[0]) ?? present[0] ?? 0;
  // Rounded, so that the names are short and a report stores the very points that were used.
  return Array.from({ length: bands - 1 }, (_, k) => {
    const cut = Math.max(present[Math.floor(((k + 1) * rows) / bands)] ?? 0, aboveLeast);
    return Number(cut.toPrecision(Number.isInteger(cut) ? 8 : 6));
  });
}

/** The ascending cut points that `bands` asks for. */
function cutPoints(column: Categorical, values: Float64Array, bands: readonly number[]): number[] {
  if (bands.length === 1 && !(Number.isInteger(bands[0]) && bands[0] >= 2 && bands[0] <= limitOf('groups'))) {
    const remedy = `For one cut point, give it twice: ${mention('bands', [bands[0], bands[0]])}.`;
    throw new InputError(
      'bad-bands',
      `One number in ${mention('bands')} is how many bands, from 2 to ${limitOf('groups')}, or 0 for none. ${remedy}`,
    );
  }
  return [...new Set(bands.length === 1 ? equalCuts(column, values, bands[0]) : bands)].sort((a, b) => a - b);
}

/** Cut points as the option holds them: a lone one is given twice, or it would be a count. */
const asBands = (cuts: number[]): number[] => (cuts.length === 1 ? [cuts[0], cuts[0]] : cuts);

function cutIntoBands(column: Categorical, values: Float64Array, cuts: number[]): Categorical {
  const names = [...bandNames(cuts), MISSING_GROUP];
  const bands = new Int32Array(values.length);
  for (let code = 0; code < values.length; code++)
    bands[code] = Number.isNaN(values[code]) ? names.length - 1 : bandOf(values[code], cuts);
  const banded = { codes: recode(column.codes, bands), levels: names };
  const counts = countLevels({ codes: bands, levels: names });
  return renameLevels(
    banded,
    names,
    names.filter((_, band) => counts[band] > 0),
  );
}

type GroupRoles = Pick<RowRoles, 'bands' | 'banded'> & { group: string[] };

interface Grouping {
  groups: Categorical;
  findings: Finding[];
  /** As resolved: they give the same bands, with the same names, on any file. */
  roles: GroupRoles;
}

/** One level for each name, however it is spelt, under its commonest spelling. */
export function tidyLevels(column: Categorical, name: string): { groups: Categorical; findings: Finding[] } {
  const counts = countLevels(column);
  const spellings = new Map<string, Map<string, number>>();
  column.levels.forEach((level, code) => {
    const same = spellings.get(spellingKey(level)) ?? new Map<string, number>();
    spellings.set(spellingKey(level), same.set(canonical(level), (same.get(canonical(level)) ?? 0) + counts[code]));
  });
  const findings: Finding[] = [];
  const chosen = new Map<string, string>();
  const merged: string[] = [];
  for (const [key, same] of spellings) {
    const [best, ...others] = inNaturalOrder([...same.keys()]).sort((a, b) => same.get(b)! - same.get(a)!);
    chosen.set(key, best || MISSING_GROUP);
    merged.push(...others.map((other) => `${quoted(other)} as ${quoted(best)}`));
  }
  if (merged.length > 0) {
    const text = `Names in ${quoted(name)} that differ only in case, spacing or a final full stop are one group: read ${listOf(inNaturalOrder(merged))}.`;
    findings.push(info('merged-groups', text));
  }
  const names = column.levels.map((level) => chosen.get(spellingKey(level))!);
  const order = inNaturalOrder([...new Set(names)]).sort((a, b) => +(a === MISSING_GROUP) - +(b === MISSING_GROUP));
  return { groups: renameLevels(column, names, order), findings };
}

function intersect(first: Categorical, second: Categorical, subject: string): Categorical {
  const width = second.levels.length;
  const pairs = first.codes.map((code, row) => code * width + second.codes[row]);
  const to = new Int32Array(first.levels.length * width);
  for (const pair of pairs) to[pair] = 1;
  const levels: string[] = [];
  to.forEach((used, pair) => {
    if (used)
      to[pair] = levels.push(groupName([first.levels[Math.floor(pair / width)], second.levels[pair % width]])) - 1;
  });
  checkLimit('groups', levels.length, subject);
  return { codes: recode(pairs, to, pairs), levels };
}

/** Which of the group columns to cut, if any, and the number that each of its levels stands for. */
function columnToCut(table: Table, roles: GroupRoles, text: Categorical[], byDefault: boolean) {
  const { group, bands, banded } = roles;
  if (bands ? isNoBands(bands) : !byDefault) return undefined;
  const values = text.map((column) => levelNumbers(column, table.decimalMark));
  const blank = text.some(({ levels }) => levels.every(isMissing));
  const numeric = group.filter((_, k) => values[k] && (banded === undefined || group[k] === banded));
  const quantities = numeric.filter((name) => isQuantity(name, values[group.indexOf(name)]!));
  const choices = quantities.length > 0 || !bands ? quantities : numeric;
  if (choices.length > 1) {
    const found = `Only one group column can be cut into bands, and ${listOf(choices.map(quoted))} each hold numbers`;
    throw new InputError(
      'bad-bands',
      `${found}. Choose one with ${mention('banded')}, or band the others in ${table.name}.`,
    );
  }
  if (bands && choices.length === 0 && (byDefault || !blank)) {
    throw new InputError(
      'bad-bands',
      `${mention('bands')} needs a group column of ${table.name} that holds only numbers.`,
    );
  }
  const index = group.indexOf(choices[0]);
  return index < 0 ? undefined : { index, values: values[index]! };
}

async function readGroups(table: Table, given: GroupRoles, bandByDefault: boolean): Promise<Grouping> {
  const group = [...new Set(given.group.map((name) => givenColumn(table, 'group', name)))];
  const banded = given.banded ? givenColumn(table, 'banded', given.banded) : undefined;
  const { rows, text } = await table.read({ text: group });
  const roles: GroupRoles = { group, ...(isNoBands(given.bands) && { bands: given.bands }) };
  if (group.length === 0) return { groups: { codes: new Int32Array(rows), levels: ['all'] }, findings: [], roles };

  const cut = columnToCut(table, { group, bands: given.bands, banded }, text, bandByDefault);
  const findings: Finding[] = [];
  const columns = text.map((column, k) => {
    const subject = `The column ${quoted(group[k])} of ${table.name}`;
    if (k === cut?.index) {
      const cuts = cutPoints(column, cut.values, given.bands ?? [4]);
      Object.assign(roles, { bands: asBands(cuts) }, group.length > 1 && { banded: group[k] });
      // Said whether or not the cut points were given, so that a rerun from resolved roles gives the same report.
      const text = `${quoted(group[k])} holds numbers, so it is cut into bands at ${listOf(cuts.map(String), 10)}.`;
      findings.push(
        info(
          'banded-group',
          `${text} Set ${mention('bands')} to other cut points, to a number of bands, or to 0 for none.`,
        ),
      );
      return cutIntoBands(column, cut.values, cuts);
    }
    // Spellings may yet merge, but not so many; tidying a column of identifiers would take long.
    checkLimit('groups', column.levels.length / 10, subject);
    const tidy = tidyLevels(column, group[k]);
    checkLimit('groups', tidy.groups.levels.length, subject);
    findings.push(...tidy.findings);
    return tidy.groups;
  });
  columns.forEach((column, k) => {
    if (column.levels.at(-1) !== MISSING_GROUP) return;
    const say = (blank: number) =>
      info(
        'missing-group',
        `${quoted(group[k])} is blank in ${plural(blank, 'row')}, counted as the group ${MISSING_GROUP}.`,
      );
    findings.push(aboutRows(countLevels(column).at(-1)!, say, group[k]));
  });
  const subject = `The intersection of ${listOf(group.map(quoted))} in ${table.name}`;
  return { groups: columns.reduce((all, column) => intersect(all, column, subject)), findings, roles };
}

/** Groups by these columns, intersected. Under saved roles, turn `bandByDefault` off: they say all there is to cut. */
export function groupBy(table: Table, { group, bands, banded }: GroupRoles, bandByDefault = true): Promise<Grouping> {
  const key = JSON.stringify([group, bands, banded, bandByDefault]);
  return remember(table, 'groups', [key], () => readGroups(table, { group, bands, banded }, bandByDefault));
}
