// The cases to decide on, and the calibration rows that they are judged against.
import { NO_LABEL, Part } from '../../core/columns.js';
import { InputError } from '../../core/problem.js';
import { Scorer } from '../../conformal/apply/scorer.js';
import { DEFAULT_PENALTY } from '../../conformal/apply/scores.js';
import { stratify, type Stratum, topOf } from '../../conformal/selection/triage.js';
import { labelRows, type Rows } from '../../conformal/rows.js';
import { splitRows } from '../../conformal/split.js';
import { pick, range } from '../../stats/arrays.js';
import { type ReadPredictions, readPredictions } from '../../inputs/read-predictions.js';
import type { Inputs } from '../../tables/table.js';
import { withOptionalGroup } from '../shared/optional-group.js';
import type { DeferOptions } from './options.js';

interface Calibrated {
  read: ReadPredictions;
  scorer: Scorer;
  calibration: Int32Array;
  /** The test rows, and any that have no label yet. */
  rows: Int32Array;
  options: DeferOptions;
}

/** The arrays have an entry for each case. */
export interface Cases {
  rows: Int32Array;
  confidence: Float64Array;
  /** The likeliest label. */
  labels: Int32Array;
  strata: (Stratum & { name: string })[];
}

export type Batch = Calibrated & Cases;

export async function readCalibrated(inputs: Inputs, given: DeferOptions): Promise<Calibrated> {
  const { score: name, temperature, freeRanks, seed, within } = given;
  const readWith = (roles: DeferOptions) => readPredictions(inputs, roles);
  const read = await (within === 'group' ? readWith(given) : withOptionalGroup(given, readWith));
  const { labels, parts, units, table } = read;
  const { calibration, test } = splitRows(labels.length, seed, {
    parts,
    units,
    usable: (row) => labels[row] !== NO_LABEL,
  });
  const inBatch = Uint8Array.from(
    labels,
    (label, row) => +(label === NO_LABEL && (!parts || parts[row] === Part.test)),
  );
  for (const row of test) inBatch[row] = 1;
  const rows = range(labels.length).filter((row) => inBatch[row]);
  if (calibration.length === 0 || rows.length === 0) {
    const lacking = calibration.length === 0 ? 'labelled calibration rows' : 'cases to decide on';
    throw new InputError(
      'too-few-rows',
      `${table.name} has no ${lacking}. Deferral needs a few hundred labelled rows, and a batch of test rows.`,
    );
  }
  const penalty = given.penalty ?? DEFAULT_PENALTY[name];
  const scorer = new Scorer(read.probabilities, { name, temperature, penalty: penalty ?? 0, freeRanks }, seed);
  return { read, scorer, calibration, rows, options: { ...given, ...read.roles, penalty } };
}

/** `top` has an entry for each case. Their `groupNames` start with those of the calibration rows. */
export function sortCases(
  calibrated: Calibrated,
  top: ReturnType<typeof topOf>,
  cases: Rows,
  groupNames: string[],
): Cases {
  const { read, calibration: index, options } = calibrated;
  const labelled = labelRows(
    { index, groups: pick(read.groups.codes, index) },
    pick(read.labels, index),
    calibrated.scorer,
  );
  const knownTop = topOf(calibrated.scorer, index);
  const wrong = Uint8Array.from(knownTop.labels, (label, i) => +(label !== labelled.labels[i]));
  const { names, ...keys } = {
    all: { names: ['all'], known: new Int32Array(index.length), batch: new Int32Array(cases.index.length) },
    group: { names: groupNames, known: labelled.groups, batch: cases.groups },
    class: { names: read.classes, known: knownTop.labels, batch: top.labels },
  }[options.within];
  const known = { confidence: knownTop.confidence, wrong, scores: labelled.scores };
  const strata = stratify(known, top.confidence, { ...keys, count: names.length })
    .map((stratum, key) => ({ ...stratum, name: names[key] }))
    .filter(({ members }) => members.length > 0);
  return { rows: cases.index, ...top, strata };
}

export async function readBatch(inputs: Inputs, given: DeferOptions): Promise<Batch> {
  const calibrated = await readCalibrated(inputs, given);
  const { scorer, rows, read } = calibrated;
  const cases = { index: rows, groups: pick(read.groups.codes, rows) };
  return { ...calibrated, ...sortCases(calibrated, topOf(scorer, rows), cases, read.groups.levels) };
}
