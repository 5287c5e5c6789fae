// The engine's `apply` for one row. The build bundles this file into the text of every exported JavaScript module.
import { rowDivisor, softmax as softmaxInPlace } from '../../core/probabilities.js';
import { applyIntervals, applySets } from '../../conformal/apply/apply.js';
import {
  type Calibration,
  type Fitted,
  type IntervalCalibration,
  type SetCalibration,
  usesGroup,
  withTies,
  worksOutProbabilities,
} from '../../conformal/apply/calibration.js';
import { hashKeys } from '../../conformal/apply/draws.js';
import { bandNames, bandOf, groupName } from '../../inputs/group-names.js';
import { canonical, nameFinder, spellingKey } from '../../tables/names.js';

type Value = string | number | bigint | boolean | null | undefined;
type Group = Value | Value[] | Record<string, Value>;

const ONE_ROW = Int32Array.of(0);

const asNumber = (value: unknown) => (typeof value === 'number' ? value : NaN);
const textOf = (value: Value) => canonical(value == null || Number.isNaN(value) ? '' : String(value).trim());

/** Numbers a row's group. One past the last is a group that calibration did not see. */
function groupFinder({ groups, groupBy }: Calibration, rule: Fitted): (group: Group) => number[] {
  if (!usesGroup(rule) || groupBy.length === 0) return () => [0];
  const numbers = new Map(groups.map((name, number) => [spellingKey(name), number]));
  const columns = groupBy.map(({ column }) => column);
  return (group) => {
    const isByName = typeof group === 'object' && group !== null && !Array.isArray(group);
    const values = isByName ? columns.map((column) => group[column]) : [group].flat();
    if (values.length !== columns.length || values.includes(undefined))
      throw new RangeError(`This method needs each row's group, by ${JSON.stringify(columns)}.`);
    const parts = values.map(textOf).map((text, k) => {
      const { cuts } = groupBy[k];
      if (cuts && Number.isNaN(Number(text))) throw new RangeError(`${columns[k]} must be a number.`);
      return cuts && text ? bandNames(cuts)[bandOf(Number(text), cuts)] : text;
    });
    return [numbers.get(spellingKey(groupName(parts))) ?? groups.length];
  };
}

/** One row's logits, as probabilities. */
export function softmax(logits: ArrayLike<number>): number[] {
  const row = Float64Array.from(logits, asNumber);
  softmaxInPlace(row, 0, new Float64Array(row.length));
  return [...row];
}

type Probabilities = ArrayLike<number> | Map<Value, number> | Record<string, number>;

export function setPredictor(calibration: SetCalibration, fitted: Fitted, needsKey: boolean) {
  const { classes, columns, seed } = calibration;
  const rule = worksOutProbabilities(calibration) ? withTies(fitted) : fitted;
  // Without it, labels that pass whatever their score would not be ranked.
  const everyRank = { threshold: -Infinity, atLeast: classes.length - 1, basis: rule.basis };
  const [groupOf, classOf] = [groupFinder(calibration, rule), nameFinder(classes)];
  const cells = (columns.probabilities && calibration.scoreCells) || [];
  const audited = cells.flatMap((cell) => (cell && cell.entry === undefined ? cell.column : []));

  function inOrder(given: Probabilities): unknown[] {
    if (Array.isArray(given) || ArrayBuffer.isView(given)) return Array.from(given as ArrayLike<number>);
    const named = given instanceof Map ? [...given] : Object.entries(given);
    const byColumn = new Map(named.map(([name, p]) => [String(name), p as unknown]));
    const isUnknownClass = (name: string) => name.startsWith(columns.probabilities!) && !audited.includes(name);
    if (
      audited.length === classes.length &&
      audited.every((name) => byColumn.has(name)) &&
      ![...byColumn.keys()].some(isUnknownClass)
    )
      return audited.map((name) => byColumn.get(name));
    const byClass = new Map(named.map(([name, p]) => [classOf(textOf(name)), p as unknown]));
    if (byClass.has(undefined) || byClass.size !== classes.length || named.length !== classes.length)
      throw new RangeError(`Give one probability for each of ${JSON.stringify(classes)}, by name or in that order.`);
    return classes.map((_, label) => byClass.get(label));
  }

  return (probabilities: Probabilities, { group, key }: { group?: Group; key?: Value } = {}): string[] => {
    const row = inOrder(probabilities).map(asNumber);
    if (row.length !== classes.length)
      throw new RangeError(`There are ${classes.length} classes, and ${row.length} probabilities.`);
    const divisor = rowDivisor(row);
    if (divisor !== 1 && columns.logits !== undefined)
      throw new RangeError(`${row.join(', ')} are not probabilities. If they are logits, give softmax(logits).`);
    if (Number.isNaN(divisor))
      throw new RangeError(`${row.join(', ')} are not probabilities: none may be missing or negative, and not all 0.`);
    if (needsKey && !textOf(key))
      throw new RangeError('This score draws a random number for each row, so each needs a key of its own.');
    const [{ members }] = applySets(calibration, [rule, everyRank], {
      probabilities: { values: Float64Array.from(row, (p) => p / divisor), rows: 1, columns: row.length },
      ...{ index: ONE_ROW, groups: groupOf(group), list: true },
      draws: needsKey ? hashKeys(seed, [String(key).trim()]) : 0,
    });
    return members![0].map((label) => classes[label]);
  };
}

type Forecast = Partial<Record<'prediction' | 'lower' | 'upper' | 'scale', number>> & { group?: Group };

export function intervalPredictor(calibration: IntervalCalibration, rule: Fitted) {
  const groupOf = groupFinder(calibration, rule);
  const isQuantiles = rule.basis === 'quantiles';
  const isScaled = !isQuantiles && !!calibration.columns.scale;
  const needs = isQuantiles ? 'lower and upper' : isScaled ? 'prediction, and a scale above 0' : 'prediction';
  return ({ prediction = NaN, lower = NaN, upper = NaN, scale = NaN, group }: Forecast): [number, number] => {
    const ends = isQuantiles ? [lower, upper] : [prediction];
    if (![...ends, isScaled ? scale : 1].every(Number.isFinite) || (isScaled && scale <= 0))
      throw new RangeError(`This method needs a finite ${needs}.`);
    const bounds = {
      lower: Float64Array.of(Math.min(...ends)),
      upper: Float64Array.of(Math.max(...ends)),
      scale: isScaled ? Float64Array.of(scale) : undefined,
    };
    const { low, high } = applyIntervals(rule, {
      ...{ point: bounds, quantiles: bounds },
      ...{ index: ONE_ROW, groups: groupOf(group) },
    });
    return [low[0], high[0]];
  };
}
