// A calibration on its way into a report, and out of one.
import * as z from 'zod';
import type { ScoreCells } from '../../core/columns.js';
import { InputError } from '../../core/problem.js';
import { type Calibration, CALIBRATION_VERSION, type Fitted } from '../../conformal/apply/calibration.js';
import { isRandomised, SCORE_NAMES, type ScoreSpec } from '../../conformal/apply/scores.js';
import { INTERVAL_METHOD_NAMES, INTERVAL_METHODS } from '../../conformal/intervals/methods.js';
import type { IntervalMethod, SetMethod } from '../../conformal/method.js';
import { METHOD_NAMES, METHODS } from '../../conformal/methods/index.js';
import type { Report } from '../../report/report.js';

const threshold = z.union([
  z.number(),
  z.enum(['Infinity', '-Infinity']).transform(Number),
  z.literal([Infinity, -Infinity]),
]);
const names = z.array(z.string());
const column = z.string().optional();
/** Releases that could not read such a column recorded nothing, and later ones record "" for none. */
const laterColumn = column.transform((name) => name || undefined).optional();

const columns = z.object({
  ...{ probabilities: column, logits: column, percent: z.boolean().optional(), classes: names.optional() },
  ...{ prediction: column, lower: column, upper: column, scale: column, fold: column, foldPredictions: column },
  ...{ label: column, split: column, unit: column, features: names.optional(), calibration: column },
  ...{ key: laterColumn, weight: laterColumn, time: laterColumn, scoreLabels: laterColumn },
  ...{ outOf: z.number().positive().optional(), where: names.optional() },
});

const fitted = z.object({
  threshold,
  clusters: z.array(z.int()).optional(),
  byGroup: z.array(threshold).optional(),
  byLabel: z.array(threshold).optional(),
  byCell: z.array(z.array(threshold)).optional(),
  rankPenalty: z.number().min(0).optional(),
  atLeast: z.int().min(0).optional(),
  level: z.number().optional(),
  budget: z.object({ total: z.number(), count: z.int(), price: z.number(), meanSize: z.number() }).optional(),
  bandwidth: z.number().positive().optional(),
  covers: z.enum(['overall', 'macro', 'class', 'group', 'cell', 'nothing']).optional(),
  basis: z.enum(['probability', 'point', 'quantiles', 'byFold']).optional(),
});

const ascending = (cuts: number[]) => cuts.every((cut, k) => k === 0 || cuts[k - 1] < cut);

const shared = {
  version: z.literal(CALIBRATION_VERSION),
  alpha: z.number().gt(0).lt(1),
  seed: z.int().min(0),
  groups: names.min(1),
  groupBy: z.array(z.object({ column: z.string(), cuts: z.array(z.number()).min(1).refine(ascending).optional() })),
  columns,
  folds: z.int().min(2).optional(),
};

function matchesItsNames(calibration: Calibration): boolean {
  const { classes = [], score, scoreCells } = calibration.kind === 'sets' ? calibration : {};
  const { groups } = calibration;
  const fits = (list: unknown[] | undefined, all: string[]) => !list || list.length === all.length;
  return (
    fits(scoreCells, classes) &&
    fits(score?.classShares, classes) &&
    fits(score?.order, classes) &&
    (!score?.order || classes.every((_, label) => score.order!.includes(label))) &&
    Object.values(calibration.methods).every(
      ({ byGroup, byLabel, byCell, atLeast = 0 }) =>
        fits(byGroup, groups) &&
        fits(byCell, groups) &&
        [byLabel, ...(byCell ?? [])].every((own) => fits(own, classes)) &&
        atLeast <= classes.length,
    )
  );
}

const hasParameters = ({ kind, methods }: Calibration): boolean =>
  Object.entries(methods).every(
    ([name, { basis, budget, bandwidth }]) =>
      basis === methodNamed(kind, name).basis &&
      (name !== 'adaptive-level' || budget) &&
      (name !== 'localized' || bandwidth),
  );

const schema = z
  .discriminatedUnion('kind', [
    z.object({
      ...shared,
      kind: z.literal('sets'),
      classes: names.min(1),
      scoreCells: z.array(z.object({ column: z.string(), entry: z.int().min(0).optional() }).nullable()).optional(),
      score: z.object({
        name: z.enum(SCORE_NAMES),
        temperature: z.number().positive(),
        penalty: z.number().min(0),
        freeRanks: z.int(),
        classShares: z.array(z.number().positive()).optional(),
        order: z.array(z.int()).optional(),
      }),
      empty: z.enum(['fill', 'keep']),
      methods: z.partialRecord(z.enum(METHOD_NAMES), fitted),
    }),
    z.object({
      ...shared,
      kind: z.literal('intervals'),
      methods: z.partialRecord(z.enum(INTERVAL_METHOD_NAMES), fitted),
    }),
  ])
  .refine(matchesItsNames, 'its thresholds do not match its classes and groups')
  .refine(hasParameters, 'a method lacks its parameters');

const methodsOf = (kind: Calibration['kind']): Record<string, SetMethod | IntervalMethod> =>
  kind === 'sets' ? METHODS : INTERVAL_METHODS;

export const methodNamed = (kind: Calibration['kind'], name: string) => methodsOf(kind)[name];

/** Whether a method's sets depend on a random draw for each row. */
export function takesDraw(calibration: Calibration, name: string): boolean {
  if (calibration.kind !== 'sets') return false;
  const { basis, bandwidth } = calibration.methods[name];
  return bandwidth !== undefined || (basis !== 'probability' && isRandomised(calibration.score.name));
}

/** Simplest first, whatever order they were stored in. */
export const methodNames = ({ kind, methods }: Calibration): string[] =>
  Object.keys(methodsOf(kind)).filter((name) => name in methods);

/** What an analysis fits. The first release stored this much, and left the rest in the report's options. */
interface Fits {
  classes?: string[];
  scoreCells?: ScoreCells;
  groups: string[];
  score?: ScoreSpec;
  methods: Record<string, Fitted>;
}

type Resolved = { group?: string[]; bands?: number[]; banded?: string; folds?: number } & Record<string, unknown>;

/** Completes what was fitted from an analysis's resolved options, so that it stands alone. */
export function standAlone({ classes, scoreCells, groups, score, methods }: Fits, options: Resolved): Calibration {
  const kind = score ? 'sets' : 'intervals';
  const { alpha, seed, empty, group = [], bands = [], banded = group[0], folds = 1 } = options;
  const cuts = bands.length > 1 ? [...new Set(bands)] : undefined;
  const based = Object.entries(methods).map(([name, own]) => {
    const { basis, covers } = methodNamed(kind, name) ?? {};
    return [name, { ...own, basis, covers }];
  });
  return {
    ...{ version: CALIBRATION_VERSION, kind, alpha, seed, classes, scoreCells, groups },
    groupBy: group.map((name) => ({ column: name, cuts: name === banded ? cuts : undefined })),
    columns: columns.safeParse(options).data,
    ...{ score, empty: score && empty, folds: folds > 1 ? folds : undefined },
    methods: Object.fromEntries(based) as Fits['methods'],
  } as Calibration;
}

const firstVersion = z.object({
  calibration: z.looseObject({ methods: z.record(z.string(), z.looseObject({})) }),
  options: z.looseObject({ group: names.optional(), bands: z.array(z.number()).optional() }),
});

function damaged({ issues: [{ path, message }] }: z.ZodError, from: string[]): InputError {
  const place = [...from, ...path.map(String)].join('.');
  return new InputError(
    'bad-report',
    `The report's calibration is damaged at ${place}: ${message}. Make the report again.`,
  );
}

/** A report's calibration, checked, and in today's form whichever release saved it. */
export function calibrationOf(report: Pick<Report, 'calibration' | 'options'>): Calibration {
  if (report.calibration === undefined) {
    throw new InputError(
      'no-calibration',
      'This report holds no calibration to predict from. Use one saved by audit, from probabilities, or by intervals.',
    );
  }
  let stored: unknown = report.calibration;
  const version = z.object({ version: z.unknown() }).safeParse(stored).data?.version;
  if (typeof version === 'number' && version > CALIBRATION_VERSION) {
    const found = `The report's calibration is of version ${version}, which is newer than this release reads.`;
    throw new InputError('newer-report', `${found} Update Fairset to use it.`);
  }
  if (version === undefined) {
    const { error } = firstVersion.safeParse(report);
    if (error) throw damaged(error, []);
    stored = standAlone(stored as Fits, report.options);
  }
  const { data, error } = schema.safeParse(stored);
  if (error) throw damaged(error, ['calibration']);
  return withoutGaps(data);
}

/** Drops the fields that are undefined, so that equal calibrations have the same ones. */
function withoutGaps<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutGaps) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const present = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(present.map(([name, item]) => [name, withoutGaps(item)])) as Value;
}

/** The options that read rows as the calibration's own were read. */
export function rolesOf({ columns: roles, groupBy }: Calibration) {
  const { column: banded, cuts } = groupBy.find((by) => by.cuts) ?? {};
  // One number alone would be a count of bands, and 0 asks for none.
  const bands = cuts ? (cuts.length > 1 ? cuts : [cuts[0], cuts[0]]) : [0];
  return { ...roles, group: groupBy.map((by) => by.column), bands, banded };
}
