// One SELECT that adds sets or intervals to a table, or that counts the table's sets into tallies.
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { type SetCalibration, usesGroup } from '../../conformal/apply/calibration.js';
import { GROUP_SEPARATOR } from '../../inputs/group-names.js';
import type { Outcome } from '../outcome.js';
import { DIALECTS } from './dialects.js';
import type { CodeOptions } from './options.js';
import { chosen, oneIf, Query, when } from './query.js';
import { comments, ship, type Shipped } from './shipped.js';
import { setSteps, thresholdOf } from './sql-sets.js';

/** The parts of `schema.table`. A part that holds a full stop is written in double quotes. */
const partsOf = (table: string) =>
  [...table.matchAll(/"((?:[^"]|"")+)"(?=\.|$)|[^.]+/g)].map(([part, inside]) => inside?.replaceAll('""', '"') ?? part);

const readGroups = (query: Query, { calibration }: Shipped) =>
  calibration.groupBy.map(({ column, cuts }, k) => query.read(`group_${k + 1}`, query.groupPart(column, cuts)));

function groupNumber(query: Query, { calibration, rule }: Shipped, parts: string[]): string | undefined {
  if (!usesGroup(rule) || parts.length === 0) return undefined;
  const name = `(${parts.join(` || ${query.dialect.text(GROUP_SEPARATOR)} || `)})`;
  return query.placeAmong("The row's group", 'group_number', name, calibration.groups);
}

const setSize = (inside: string[]) => when([[`${inside[0]} IS NOT NULL`, inside.map(oneIf).join(' + ')]]);

function intervalColumns(query: Query, { calibration: { columns }, rule }: Shipped, group?: string): string[] {
  const read = (name: string, column: string | undefined) => query.read(name, query.asDouble(query.column(column!)));
  const isQuantiles = rule.basis === 'quantiles';
  const [first, second] = isQuantiles
    ? [read('x_1', columns.lower), read('x_2', columns.upper)]
    : [read('x_1', columns.prediction), 'x_1'];
  const scale = !isQuantiles && columns.scale ? read('x_scale', columns.scale) : '1';
  const isValid = `${[first, second, scale].map(query.isFinite).join(' AND ')} AND ${scale} > 0`;
  query.step('How far each end moves', { reach: when([[isValid, `${thresholdOf(query, rule, group)} * ${scale}`]]) });
  query.step('The ends', {
    low_end: `least(${first}, ${second}) - reach`,
    high_end: `greatest(${first}, ${second}) + reach`,
  });
  const width = when([['reach IS NOT NULL', 'greatest(0, high_end - low_end)']]);
  return ['low_end AS interval_lower', 'high_end AS interval_upper', `${width} AS width`];
}

function rowQuery(query: Query, shipped: Shipped): string {
  const { calibration, rule } = shipped;
  const { dialect } = query;
  query.read('source_row', dialect.pack);
  const group = groupNumber(query, shipped, usesGroup(rule) ? readGroups(query, shipped) : []);
  if (calibration.kind === 'intervals')
    return query.select([dialect.unpack, ...intervalColumns(query, shipped, group)]);
  const inside = setSteps(query, { ...shipped, calibration }, group);
  const members = calibration.classes.map((name, k) => `${inside[k]} AS ${dialect.name(`in_${name}`)}`);
  return query.select([dialect.unpack, `${setSize(inside)} AS set_size`, ...members]);
}

function tallyQuery(query: Query, shipped: Shipped<SetCalibration>, period: CodeOptions['period']): string {
  const { classes, columns, groupBy } = shipped.calibration;
  const { dialect } = query;
  const parts = readGroups(query, shipped);
  const keys = parts.map((part, k) => `${part} AS ${dialect.name(groupBy[k].column)}`);
  if (columns.time) {
    const time = query.column(columns.time);
    const start = `date_trunc('${period}', CAST(${time} AS TIMESTAMP))`;
    query.read('row_period', period === 'value' ? time : period === 'hour' ? start : `CAST(${start} AS DATE)`);
    keys.unshift('row_period AS period');
  }
  const label = query.read('row_label', columns.label ? query.cellText(columns.label) : "''");
  const inside = setSteps(query, shipped, groupNumber(query, shipped, parts));
  const number = query.placeAmong("The row's label", 'label_number', label, classes);
  const name = chosen(number, classes.map(dialect.text), 0, `nullif(${label}, '')`);
  const hit = when([[`${label} <> ''`, chosen(number, inside.map(oneIf), 0, '0')]]);
  keys.push(`${name} AS label`, `${setSize(inside)} AS set_size`, `${hit} AS hit`);
  const places = keys.map((_, k) => k + 1).join(', ');
  return query.select([...keys, 'count(*) AS n'], `\nGROUP BY ${places}\nORDER BY ${places}`);
}

export function sqlCode(outcome: Outcome, options: CodeOptions): string {
  const given = ship(outcome, options.method);
  const { dialect, from, tallies, period = 'day', key, label, time } = options;
  if (!dialect || !from) {
    const lacking = [!dialect && mention('dialect'), !from && mention('from')].filter((text) => text !== false);
    const choices = `The dialects are ${listOf(Object.keys(DIALECTS))}`;
    throw new InputError(
      'missing-option',
      `A query needs its database and its table: add ${listOf(lacking)}. ${choices}.`,
    );
  }
  const saved = given.calibration.columns;
  const columns = { ...saved, key: key ?? saved.key, label: label ?? saved.label, time: time ?? saved.time };
  const shipped = { ...given, calibration: { ...given.calibration, columns } };
  const { calibration, about } = shipped;
  const query = new Query(DIALECTS[dialect], partsOf(from).map(DIALECTS[dialect].name).join('.'));
  if (!tallies) {
    const job = `Conformal prediction ${calibration.kind} for the rows of ${quoted(from)}. A bad row gets NULL.`;
    return `${comments('--', [job, ...about])}\n${rowQuery(query, shipped)}`;
  }
  if (calibration.kind === 'intervals') {
    const reason = 'Widths are not whole numbers, so intervals cannot be counted into tallies';
    throw new InputError('not-exportable', `${reason}. Run monitor on a sample of the rows.`);
  }
  const job = `Counts the prediction sets of ${quoted(from)}, for audit and monitor to read as tallies in the column n.`;
  return `${comments('--', [job, ...about])}\n${tallyQuery(query, { ...shipped, calibration }, period)}`;
}
