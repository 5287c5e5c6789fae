// The two things to flag, each as documents split into calibration and test.
import { Part } from '../../core/columns.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { quoted } from '../../core/words.js';
import { anyMissed, type Document, type Loss, shareMissed } from '../../conformal/risk/risk-control.js';
import { dealRows } from '../../conformal/split.js';
import { pick, positionsByCode, range } from '../../stats/arrays.js';
import { summariseByGroup } from '../../stats/summary.js';
import type { Sentences } from '../../inputs/read-sentences.js';
import type { RiskOptions } from './options.js';

type GroupedDocument = Document & { group: number };

interface TaskKind {
  name: 'hallucination' | 'omission';
  loss: Loss;
  /** NaN for a sentence that is not this task's. */
  alarms: (read: Sentences) => Float64Array | undefined;
  /** A cut, as a score of the judge's. */
  shown: (cut: number) => number;
  rule: (score: string, read: Sentences) => string;
  /** Follow a share: "12% …". */
  sentences: string;
  missed: string;
}

export interface Task extends TaskKind {
  calibration: GroupedDocument[];
  test: GroupedDocument[];
  /** Documents left out for a blank label. */
  unlabelled: number;
}

/** 1 − 0.9 must reach the cut 0.1. */
const complement = (score: number) => Math.round((1 - score) * 1e12) / 1e12;

const KINDS: TaskKind[] = [
  {
    name: 'hallucination',
    loss: anyMissed,
    alarms: ({ support }) => support?.map((score) => -score),
    shown: (cut) => -cut,
    rule: (score, { roles }) => `${roles.support} ≤ ${score}`,
    sentences: 'of summary sentences',
    missed: 'of documents with a false sentence unflagged',
  },
  {
    name: 'omission',
    loss: shareMissed,
    alarms: ({ importance, covered }) =>
      importance?.map((score, row) => Math.min(score, covered ? complement(covered[row]) : 1)),
    shown: (cut) => cut,
    rule: (score, { roles }) =>
      `${roles.importance}${roles.covered ? ` and 1 − ${roles.covered} both` : ''} ≥ ${score}`,
    sentences: 'of source sentences',
    missed: "of a document's omissions unflagged",
  },
];

/** A column called "label" may as well mark the sentences that are fine, and the flags would then be the wrong ones. */
function requireErrorsAlarm({ name }: TaskKind, alarms: Float64Array, { errors, roles, table }: Sentences): void {
  const rows = range(alarms.length).filter((row) => !Number.isNaN(alarms[row]) && errors[row] >= 0);
  const [fine, wrong] = summariseByGroup(pick(alarms, rows), { codes: pick(errors, rows), count: 2 });
  const error = Math.sqrt(fine.variance / fine.n + wrong.variance / wrong.n);
  if (!(fine.mean - wrong.mean > 3 * error) || Math.min(fine.n, wrong.n) < 2) return;
  const message = `For ${name}, the sentences that ${quoted(roles.label!)} of ${table.name} marks look better to the judge than the rest, so it may mark those that are fine. Say which label is an error, as in ${mention('errorValue', 0)}.`;
  throw new InputError('reversed-label', message);
}

/** Each document's part. Unless the file says, half calibrate. */
function documentParts({ docs, parts }: Sentences, seed: number): Uint8Array {
  const partOf = new Uint8Array(docs.levels.length).fill(Part.test);
  parts?.forEach((part, row) => (partOf[docs.codes[row]] = part));
  if (partOf.includes(Part.calibration)) return partOf;
  const [calibration] = dealRows(
    range(partOf.length).filter((doc) => partOf[doc] === Part.test),
    [0.5, 0.5],
    seed,
  );
  for (const doc of calibration) partOf[doc] = Part.calibration;
  return partOf;
}

export function tasksOf(read: Sentences, { seed, errorValue }: RiskOptions): Task[] {
  const { docs, errors, groups, table } = read;
  const partOf = documentParts(read, seed);
  const rowsOf = positionsByCode(docs.codes, docs.levels.length);
  return KINDS.flatMap((kind) => {
    const alarms = kind.alarms(read);
    if (!alarms || alarms.every(Number.isNaN)) return [];
    if (errorValue === undefined) requireErrorsAlarm(kind, alarms, read);
    const task: Task = { ...kind, calibration: [], test: [], unlabelled: 0 };
    rowsOf.forEach((rows, doc) => {
      const document: GroupedDocument = { alarms: [], errors: [], group: groups.codes[rows[0]] };
      let isLabelled = true;
      for (const row of rows) {
        if (Number.isNaN(alarms[row])) continue;
        document.alarms.push(alarms[row]);
        if (errors[row] > 0) document.errors.push(alarms[row]);
        isLabelled &&= errors[row] >= 0;
      }
      if (document.alarms.length === 0 || partOf[doc] < Part.calibration) return;
      if (isLabelled) task[partOf[doc] === Part.test ? 'test' : 'calibration'].push(document);
      else task.unlabelled++;
    });
    const lacking = (['calibration', 'test'] as const).find((part) => task[part].length === 0);
    if (!lacking) return [task];
    throw new InputError(
      'too-few-rows',
      `${table.name} has no fully labelled ${lacking} documents for ${kind.name}. About 100 documents should calibrate, and as many test.`,
    );
  });
}
