import { readFileSync } from 'node:fs';
import path from 'node:path';
import { normalDraw } from '../../engine/stats/normal-draw.js';
import { run } from '../models/study.js';
import { csvOf } from '../support/rows.js';
import { analyse, sample, scratch } from '../support/run.js';

export const count = (length: number) => Array.from({ length }, (_, at) => at);

export const fileOf = (rows: object[]) => path.join(scratch({ 'log.csv': csvOf(rows) }), 'log.csv');
export const flips = (rows: object[], options = {}) => analyse('flips', fileOf(rows), options);

/** A log from each condition's answers, by case and then repeat. */
export const logOf = (conditions: Record<string, unknown[][]>, more = {}) =>
  Object.entries(conditions).flatMap(([condition, cases]) =>
    cases.flatMap((values, id) => values.map((value, repeat) => ({ case: id, condition, repeat, value, ...more }))),
  );

/** For each case, so many ones among `repeats` answers. */
export const ones = (counts: number[], repeats: number) =>
  counts.map((c) => count(repeats).map((at) => Number(at < c)));

/** A noisy agent's answers. `shift` gives what is added to a case's lean in a repeat. */
export const noisy = (
  seed: number,
  name: string,
  cases: number,
  repeats: number,
  shift: (id: number, repeat: number) => number = () => 0,
) =>
  count(cases).map((id) =>
    count(repeats).map((repeat) =>
      Number(
        normalDraw(seed, `lean ${id}`) + 0.5 * normalDraw(seed, `${name} ${id} ${repeat}`) + shift(id, repeat) > 0,
      ),
    ),
  );

export const sampleStudy = (name: string) => JSON.parse(readFileSync(sample(`${name}.study.json`), 'utf8'));

/** Runs a study, given as an object, in a folder of its own. */
export function runStudy(study: any, model: object, files = {}, request = {}) {
  const folder = scratch({ 'a.study.json': JSON.stringify(study), ...files });
  return run(folder, model, { study: study.study, ...request });
}
