// New rows, read as a calibration's own were, and made ready for `apply`.
import type { Categorical, Matrix } from '../../core/columns.js';
import { type Finding, recountable, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import type { IntervalBatch, SetBatch } from '../../conformal/apply/apply.js';
import type { Calibration, IntervalCalibration, Rule, SetCalibration } from '../../conformal/apply/calibration.js';
import { INTERVAL_METHODS, type IntervalMethodName } from '../../conformal/intervals/methods.js';
import { METHODS, type MethodName } from '../../conformal/methods/index.js';
import { range, tally } from '../../stats/arrays.js';
import { streamKey } from '../../stats/random.js';
import type { PredictionRoles, RowRoles } from '../../inputs/predictions.js';
import { readFeatures } from '../../inputs/features.js';
import { readByFold, readForecasts, readIntervals } from '../../inputs/read-intervals.js';
import { findNewColumns, readNewGroups, readNewRows } from '../../inputs/read-new-rows.js';
import { givenColumn } from '../../inputs/roles/find.js';
import type { Report } from '../../report/report.js';
import { checkLimit } from '../../tables/limits.js';
import { inNaturalOrder } from '../../tables/names.js';
import type { Inputs, Table } from '../../tables/table.js';
import { methodNamed, methodNames, rolesOf, takesDraw } from './calibration.js';
import type { Needs } from './predicted.js';
import { prepareIntervals } from './prepare-intervals.js';
import { drawsOf, prepareSets } from './prepare-sets.js';

export interface NewRowsSource {
  inputs: Inputs;
  /** Where the new file's columns are, if not where the calibration's were. */
  options: Pick<PredictionRoles, 'group' | 'probabilities' | 'logits' | 'classes' | 'key'>;
  /** The files that the calibration was made from, once their hashes have been checked. */
  recordedInputs: () => Promise<Inputs>;
  report: Pick<Report, 'release'>;
  /** For one batch of a longer file, the number of its first row's draw. */
  firstDraw?: (probabilities: Matrix) => Promise<number>;
}

/** `apply(calibration, rule, batch)` gives their sets or intervals. */
export interface NewRows<Batch> {
  table: Table;
  /** The calibration's groups, and then any that it did not see. One group, where the method needs none. */
  groups: Categorical;
  rule: Rule;
  batch: Batch;
  findings: Finding[];
}

/**
 * With no key, a randomised score draws by row number, so the audited rows get their sets again. Any other batch starts
 * at a number of its own: were rows sent one at a time to share draw 0, the guarantee would be lost.
 */
export async function firstDraw(table: Table, { values, columns }: Matrix, auditedRows?: number) {
  const { rows } = await table.read({});
  if (rows === auditedRows) return 0;
  return streamKey(rows, `${(await table.identify()).sha256} ${values.subarray(0, columns).join()}`) >>> 2;
}

/** Where the new rows' probabilities are: as told, or else as in the audit, unless that read them from a file. */
export function scoreRoles({ options }: Pick<NewRowsSource, 'options'>, saved: PredictionRoles): PredictionRoles {
  const classes = options.classes ?? saved.classes;
  const isTold = (options.probabilities ?? options.logits) !== undefined;
  const { probabilities, logits } = isTold ? options : saved;
  if (!isTold && /\.np[yz]$/i.test(probabilities ?? logits ?? '')) {
    const option = probabilities === undefined ? 'logits' : 'probabilities';
    const message = `The audit read its ${option} from a matrix file. Name the new rows' own with ${mention(option, 'FILE.npy')}.`;
    throw new InputError('missing-role', message);
  }
  return { probabilities, logits, classes };
}

export const savedGroups = ({ groups }: Calibration, { release }: NewRowsSource['report']) => ({
  groups,
  ofFirstRelease: release === undefined,
});

/** The new file's group columns, with the one that is cut into bands at its place among the report's. */
export const groupRoles = (saved: RowRoles, group: string[]) => ({
  group,
  banded: group[saved.group?.indexOf(saved.banded ?? '') ?? -1],
});

/** The new file's group columns, for a method that needs them. `blind` are the report's methods that do not. */
export function groupColumns(
  { options }: Pick<NewRowsSource, 'options'>,
  saved: string[],
  table: Table,
  method: string,
  blind: string[],
): string[] {
  const columns = options.group ?? saved;
  const missing = options.group ? [] : saved.filter((name) => !table.columns.includes(name));
  if (missing.length === 0 && columns.length === saved.length) return columns;
  const remedy = `Name ${saved.length > 1 ? 'them' : 'it'} with ${mention('group')}${blind.length > 0 ? `, or use a method that needs no group: ${blind.join(', ')}` : ''}.`;
  throw new InputError(
    'missing-group',
    `${method} needs each row's group, so ${table.name} must have ${saved.length > 1 ? 'columns' : 'a column'} for ${listOf(saved.map(quoted))}. ${remedy}`,
    { question: { option: 'group', candidates: [...table.columns] } },
  );
}

/** The groups after the first `known` were not calibrated; `fate` says what they get. */
export function unseenGroups({ codes, levels }: Categorical, known: number, fate: string): Finding[] {
  const rows = tally(codes, levels.length);
  type Unseen = Map<string, number>;
  const figures: Unseen = new Map(levels.slice(known).map((name, i) => [name, rows[known + i]]));
  function add(these: Unseen, those: Unseen): Unseen {
    const names = [...new Set([...these.keys(), ...those.keys()])];
    checkLimit('groups', names.length, 'The new file');
    return new Map(inNaturalOrder(names).map((name) => [name, (these.get(name) ?? 0) + (those.get(name) ?? 0)]));
  }
  function say(unseen: Unseen) {
    const counted = [...unseen].map(([name, n]) => `${quoted(name)} (${plural(n, 'row')})`);
    return warning('unseen-group', `Calibration did not see ${listOf(counted)}. Those rows get ${fate}.`);
  }
  return figures.size === 0 ? [] : [recountable({ figures, add, say })];
}

/** The calibration's roles, with the group columns only if the method needs them. */
async function rolesFor(calibration: Calibration, name: string, source: NewRowsSource) {
  const saved = rolesOf(calibration);
  const needsGroup = (method: string) => methodNamed(calibration.kind, method).needsGroup;
  const blind = methodNames(calibration).filter((method) => !needsGroup(method));
  const group = needsGroup(name) ? groupColumns(source, saved.group, await source.inputs.main(), name, blind) : [];
  return { ...saved, ...groupRoles(saved, group) };
}

function groupFindings({ kind, groups: known }: Calibration, name: string, groups: Categorical): Finding[] {
  const { needsGroup, unseenGroup } = methodNamed(kind, name);
  const endless = kind === 'sets' ? 'every label, the only set' : 'an infinite interval, the only one';
  const fate = `${endless} that keeps the guarantee. Calibrate on rows of theirs, or use a method that needs no group`;
  return needsGroup ? unseenGroups(groups, known.length, unseenGroup ?? fate) : [];
}

/** The column that the rows draw from. Without the calibration's own they draw by their place, which keeps the promise. */
function keyFor(calibration: SetCalibration, name: string, { options }: NewRowsSource, table: Table) {
  const key = takesDraw(calibration, name) ? (options.key ?? calibration.columns.key) : undefined;
  if (!key || options.key || table.columns.includes(key)) return { key, findings: [] };
  const text = `${table.name} has no column ${quoted(key)}, so a row's set depends on the rest of its batch. Name the column that identifies a row with ${mention('key')}.`;
  return { key: undefined, findings: [warning('no-key', text)] };
}

/** Settings that split the recorded rows as they were. No gap is measured, so any `minGroup` will do. */
const settingsOf = ({ alpha, seed, folds = 1 }: Calibration) => ({ alpha, seed, folds, minGroup: 2 });

/** An array of probabilities that was audited is logged with a column for each class. */
function spreadOut({ columns: saved, classes, scoreCells }: SetCalibration, { columns }: Table) {
  const wasArray = saved.probabilities !== undefined && scoreCells?.[0]?.entry !== undefined;
  const isSpread = (saved.classes ?? classes).every((name) => columns.includes(`p_${name}`));
  return wasArray && isSpread && !columns.includes(saved.probabilities!) ? { probabilities: 'p_' } : undefined;
}

async function savedSets(calibration: SetCalibration, name: string, source: NewRowsSource) {
  const saved = await rolesFor(calibration, name, source);
  const table = await source.inputs.main();
  const { key, findings } = keyFor(calibration, name, source, table);
  const roles = { ...saved, ...scoreRoles(source, spreadOut(calibration, table) ?? saved), key };
  return { roles, classes: calibration.classes, ...savedGroups(calibration, source.report), findings };
}

/** What `readSetRows` reads. Features are filled in and coded over all the new rows together. */
export const setNeeds = async (calibration: SetCalibration, name: string, source: NewRowsSource): Promise<Needs> => ({
  ...(await findNewColumns(await source.inputs.main(), await savedSets(calibration, name, source))),
  whole: METHODS[name as MethodName].ruleFor !== undefined,
});

export async function readSetRows(
  calibration: SetCalibration,
  name: string,
  source: NewRowsSource,
): Promise<NewRows<SetBatch>> {
  const { score, empty } = calibration;
  const saved = await savedSets(calibration, name, source);
  const { roles, findings } = saved;
  const read = await readNewRows(source.inputs, saved);
  const { table, probabilities, groups } = read;
  const byPlace = () => source.firstDraw?.(probabilities) ?? firstDraw(table, probabilities);
  const draws = read.keys ? drawsOf(calibration.seed, read.keys) : takesDraw(calibration, name) ? await byPlace() : 0;
  const batch: SetBatch = { probabilities, draws, index: range(probabilities.rows), groups: groups.codes };

  let rule: Rule = calibration.methods[name];
  const method = METHODS[name as MethodName];
  if (method.ruleFor) {
    const options = {
      key: '',
      ...rolesOf(calibration),
      ...settingsOf(calibration),
      ...score,
      score: score.name,
      empty,
      ordered: !!score.order,
    };
    const withFeatures = method.needsFeatures === true;
    const { experiment, features } = await prepareSets(await source.recordedInputs(), options, { withFeatures });
    const training = experiment.training(name as MethodName);
    batch.features = features?.encode((await readFeatures(table, roles.features, [])).features, probabilities.rows);
    rule = method.ruleFor(rule, batch, training, options);
  }
  return {
    ...read,
    rule,
    batch,
    findings: [...read.findings, ...findings, ...groupFindings(calibration, name, groups)],
  };
}

function requireColumns(table: Table, method: string, columns: (string | undefined)[]): void {
  const missing = columns.filter((column): column is string => !!column && !table.columns.includes(column));
  if (missing.length === 0) return;
  const message = `${method} needs ${listOf(missing.map(quoted))} in ${table.name}, named as in the report's input.`;
  throw new InputError('unknown-column', message);
}

/** The columns that `read` needs, and the function that reads any batch of them. */
export async function intervalReader(calibration: IntervalCalibration, name: string, source: NewRowsSource) {
  const file = await source.inputs.main();
  const roles = await rolesFor(calibration, name, source);
  const method = INTERVAL_METHODS[name as IntervalMethodName];
  const { prediction, scale, lower, upper, foldPredictions = '' } = roles;
  const widened = { point: { prediction, scale }, quantiles: { lower, upper }, byFold: {} }[method.basis];
  requireColumns(file, name, Object.values(widened));

  const recorded =
    method.ruleFor &&
    (await readIntervals(await source.recordedInputs(), rolesOf(calibration), [], { weight: !!roles.weight }));
  const folds = method.basis === 'byFold' ? recorded?.folds?.levels : [];
  if (!folds) throw new InputError('bad-report', "The report's input has no folds. Make the report again.");
  const foldColumns = folds.map((fold) => foldPredictions + fold);
  requireColumns(file, name, foldColumns);
  const experiment = recorded && prepareIntervals(recorded, settingsOf(calibration)).experiment;
  const training = experiment?.training(name as IntervalMethodName);

  async function read(table: Table): Promise<NewRows<IntervalBatch>> {
    const findings = [...table.findings];
    const forecasts = await readForecasts(table, widened, findings);
    const { groups, findings: found } = await readNewGroups(table, {
      roles,
      ...savedGroups(calibration, source.report),
    });
    const batch: IntervalBatch = { ...forecasts, index: range(groups.codes.length), groups: groups.codes };
    if (folds!.length > 0) batch.byFold = await readByFold(table, foldPredictions, folds!, () => true);
    const fitted = calibration.methods[name];
    const rule = method.ruleFor?.(fitted, batch, training!, experiment!.settings) ?? fitted;
    findings.push(...found, ...groupFindings(calibration, name, groups));
    return { table, groups, rule, batch, findings };
  }
  const numbers = [...Object.values<string | undefined>(widened).flatMap((column) => column || []), ...foldColumns];
  const text = roles.group.map((column) => givenColumn(file, 'group', column));
  const needs: Needs = { request: { numbers, text }, dropped: [] };
  return { needs, read };
}

export const readIntervalRows = async (calibration: IntervalCalibration, name: string, source: NewRowsSource) =>
  (await intervalReader(calibration, name, source)).read(await source.inputs.main());
