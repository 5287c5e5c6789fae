// Whether each class is in a row's set, as steps of a query. It follows conformal/apply operation by operation, so
// that a score which ties with a threshold there ties with it here.
import { mention } from '../../core/mention.js';
import { ALWAYS_CLOSE, NEVER_CLOSE, ROUNDING_STEPS } from '../../core/probabilities.js';
import { InputError } from '../../core/problem.js';
import {
  type Fitted,
  type SetCalibration,
  thresholdFor,
  withTies,
  worksOutProbabilities,
} from '../../conformal/apply/calibration.js';
import type { ScoreSpec } from '../../conformal/apply/scores.js';
import { chosen, oneIf, type Query, when } from './query.js';
import type { Shipped } from './shipped.js';

/** PostgreSQL has 1,664 columns for all the steps, and ranking takes a term for each pair of classes. */
const MOST_CLASSES = { plain: 200, ranked: 60 };

const sum = (terms: string[]) => terms.join(' + ') || '0';
const greatest = (terms: string[]) => (terms.length > 1 ? `greatest(${terms.join(', ')})` : terms[0]);
const least = (terms: string[]) => (terms.length > 1 ? `least(${terms.join(', ')})` : terms[0]);
/** PostgreSQL raises an error where exp underflows. */
const exp = (power: string) => when([[`${power} > -700`, `exp(${power})`]], 0);

/** Every class's probability. `is_valid` says whether the row has them. */
function readProbabilities(query: Query, { scoreCells, columns }: SetCalibration): string[] {
  if (!scoreCells) {
    const reason = 'A query needs a column for each class, or one list of them, and the report names none';
    throw new InputError('not-exportable', `${reason}. Audit a table that has them, or export to Python.`);
  }
  const { number, dialect } = query;
  const isLogits = columns.logits !== undefined;
  const cells = scoreCells.filter((cell) => cell !== null);
  const x = cells.map(({ column, entry }, k) => {
    const cell = query.column(column);
    if (entry === undefined) return query.read(`x_${k + 1}`, query.asDouble(cell));
    const isWhole = `${dialect.length(cell)} = ${cells.length}`;
    return query.read(`x_${k + 1}`, when([[isWhole, query.asDouble(dialect.entry(cell, entry + 1))]]));
  });
  const areNumbers = x.map((value) => `${value} <= ${number(Infinity)}`).join(' AND ');

  if (cells.length < scoreCells.length) {
    const scale = number(columns.outOf ?? (columns.percent ? 100 : 1));
    const logistic = when([['x_1 > -700', `1 / (1 + ${exp('-x_1')})`]], 0);
    query.step("One class's probability", { given: isLogits ? logistic : `x_1 / ${scale}` });
    return query.step("And the other's", {
      p: scoreCells.map((cell) => (cell ? 'given' : '1 - given')),
      is_valid: `${areNumbers} AND given BETWEEN 0 AND 1`,
    }).p;
  }
  if (isLogits) {
    query.step('The highest logit', { top_logit: greatest(x) });
    const { weight } = query.step('Softmax', {
      weight: x.map((value) => when([[`${value} = top_logit`, 1]], exp(`${value} - top_logit`))),
      is_valid: `${areNumbers} AND top_logit > ${number(-Infinity)}`,
    });
    query.step('The sum of the weights', { divisor: `nullif(${sum(weight)}, 0)` });
    return query.step('The probabilities', { p: weight.map((value) => `${value} / divisor`) }).p;
  }

  query.step('The sum of a row, unless it holds NaN or a negative number', {
    total: when([[`${least(x)} >= 0 AND ${query.isFinite(sum(x))}`, `nullif(${sum(x)}, 0)`]]),
  });
  const roundsTo = (whole: number) => {
    const off = `abs(total / ${whole} - 1)`;
    const onGrid = ROUNDING_STEPS.map((steps) => {
      const misses = x.map((value) => `abs(${value} / ${whole} * ${steps} - round(${value} / ${whole} * ${steps}))`);
      const most = number(Math.min(NEVER_CLOSE, x.length / (2 * steps) + 1e-9));
      return [`${off} <= ${most} AND ${greatest(misses)} < ${number(1e-3)}`, whole] as const;
    });
    return [[`${off} <= ${number(ALWAYS_CLOSE)}`, whole] as const, ...onGrid];
  };
  query.step('A row that sums to 1 or 100 within rounding is taken as it is, and any other is scaled', {
    divisor: when([...roundsTo(1), ...roundsTo(100)], 'total'),
    is_valid: 'total IS NOT NULL',
  });
  return query.step('The probabilities', { p: x.map((value) => `${value} / divisor`) }).p;
}

function adjust(query: Query, given: string[], { temperature, classShares }: ScoreSpec): string[] {
  let p = given;
  if (temperature !== 1) {
    query.step('The highest probability', { highest: greatest(p) });
    const power = (value: string) => exp(`ln(${value} / highest) / ${query.number(temperature)}`);
    const { heated } = query.step('Temperature', {
      heated: p.map((value) => when([[`is_valid AND ${value} > 0`, power(value)]], 0)),
    });
    query.step('Their sum', { heated_total: `nullif(${sum(heated)}, 0)` });
    p = query.step('After temperature', { tempered: heated.map((value) => `${value} / heated_total`) }).tempered;
  }
  if (!classShares) return p;
  const adjusted = p.map((value, k) => `${value} / ${query.number(classShares[k])}`);
  return query.step("Over each class's share", { adjusted }).adjusted;
}

/** The number of the likeliest class: the first in `order`, of those that tie. */
function likeliest(query: Query, p: string[], order: number[]): string {
  query.step('The top probability', { top_p: greatest(p) });
  return query.step('The likeliest class', { top_class: when(order.map((k) => [`${p[k]} = top_p`, k])) }).top_class;
}

/** For ordered classes, what lies beyond a dip counts as no likelier than the dip. */
function beyondDips(query: Query, p: string[], order: number[]): string[] {
  query.step('Its place in the order', { top_place: when(order.map((k, place) => [`top_class = ${k}`, place])) });
  const dipped = p.map((_, k) => {
    const own = order.indexOf(k);
    const between = order.map((other, place) =>
      place === own ? p[k] : when([[`top_place ${place < own ? '<=' : '>='} ${place}`, p[other]]], 'top_p'),
    );
    return least(between);
  });
  return query.step('The lowest probability on the way from the likeliest class', { dipped }).dipped;
}

/** From 1. Ties go to the earlier class or, in an order, to the lower side and then to the nearer class. */
function rankClasses(query: Query, p: string[], order?: number[]): string[] {
  const isAhead = (j: number, k: number) => {
    if (!order) return `${p[j]} ${j < k ? '>=' : '>'} ${p[k]}`;
    const [own, other] = [order.indexOf(k), order.indexOf(j)];
    const winsTie = other < own ? `top_place < ${own}` : `top_place >= ${other}`;
    return `${p[j]} > ${p[k]} OR (${p[j]} = ${p[k]} AND ${winsTie})`;
  };
  const place = p.map((_, k) => sum(['1', ...p.flatMap((_, j) => (j === k ? [] : oneIf(isAhead(j, k))))]));
  return query.step("Each class's rank", { place }).place;
}

const byRank = (values: string[], ranks: string[]) =>
  ranks.map((_, r) => when(values.map((value, k) => [`${ranks[k]} = ${r + 1}`, value])));

function randomisedScores(query: Query, p: string[], ranks: string[], { name, penalty, freeRanks }: ScoreSpec) {
  const weight = query.number(penalty);
  if (name === 'saps')
    return ranks.map((rank) => when([[`${rank} = 1`, 'u * top_p']], `top_p + (${rank} - 2 + u) * ${weight}`));
  const { sorted } = query.step('The probabilities by rank', { sorted: byRank(p, ranks) });
  const { above } = query.step('The sum before each rank', { above: sorted.map((_, r) => sum(sorted.slice(0, r))) });
  const extra = (rank: string) => (name === 'raps' ? ` + ${weight} * greatest(0, ${rank} - ${freeRanks})` : '');
  return ranks.map((rank, k) => `${chosen(rank, above, 1)} + u * ${p[k]}${extra(rank)}`);
}

/** `adaptive-level`: the size with the least size + price × level, the larger on a tie. */
function affordableSize(query: Query, p: string[], ranks: string[], budget: NonNullable<Fitted['budget']>): string {
  const { number } = query;
  const surprises = byRank(p, ranks).map((value) => `-ln(least(1, greatest(${value}, ${number(1e-12)})))`);
  const { surprise } = query.step('The surprise of each rank', { surprise: surprises });
  const { e } = query.step('Its e-value', {
    e: surprise.map((own) =>
      when([[`${own} = 0`, 0]], `${budget.count + 1} * ${own} / (${number(budget.total)} + ${own})`),
    ),
  });
  const costOf = (size: number) =>
    when([[`${e[size]} > greatest(1, ${e[size - 1]})`, `${size} + ${number(budget.price)} / ${e[size]}`]]);
  const { price } = query.step('What each size costs', {
    price: e.map((_, r) => (r + 1 < e.length ? costOf(r + 1) : number(e.length))),
  });
  const sizes = price.map((own, r) => [`${own} = ${least(price)}`, r + 1] as const).reverse();
  return query.step('The cheapest size', { affordable: when(sizes) }).affordable;
}

/** Names the row's draw `u`, and gives the test of whether it has one. */
function draw(query: Query, { seed, columns: { key } }: SetCalibration): string {
  if (!key) {
    const reason = 'This score draws a random number for each row, from a column that identifies it';
    throw new InputError('missing-role', `${reason}. Name that column with ${mention('key')}.`);
  }
  query.read('row_key', query.cellText(key));
  const hash = query.dialect.fromHex(`substr(md5('${seed}:' || row_key), 1, 8)`);
  query.step("The row's draw", { u: `(${query.asDouble(hash)} + ${query.number(0.5)}) / ${query.number(2 ** 32)}` });
  return "row_key <> ''";
}

/** A label's threshold, for the group that the column `group` numbers. */
export function thresholdOf(query: Query, rule: Fitted, group: string | undefined, label?: number): string {
  const own = (number: number) => query.number(thresholdFor(rule, number, label));
  const byGroup = (rule.byCell ?? rule.byGroup)?.map((_, number) => own(number));
  return byGroup && group ? chosen(group, byGroup, 0, own(-1)) : own(0);
}

/** For each class, whether it is in the set: NULL for a bad row. */
export function setSteps(query: Query, shipped: Shipped<SetCalibration>, group: string | undefined): string[] {
  const { calibration, method } = shipped;
  const { classes, empty, score: spec } = calibration;
  const score = shipped.rule.basis === 'probability' ? { ...spec, classShares: undefined } : spec;
  const rule = worksOutProbabilities(calibration) ? withTies(shipped.rule) : shipped.rule;
  const { rankPenalty, atLeast, budget } = rule;
  const { order } = score;
  const isRanked = shipped.needsKey || rankPenalty || atLeast || budget;
  const most = MOST_CLASSES[isRanked || order ? 'ranked' : 'plain'];
  if (classes.length > most) {
    const found = `A query for ${method} with this score takes up to ${most} classes, and there are ${classes.length}`;
    throw new InputError('limit-classes', `${found}. Export to Python or JavaScript.`);
  }

  const p = adjust(query, readProbabilities(query, calibration), score);
  const top = likeliest(query, p, order ?? [...classes.keys()]);
  const falling = order ? beyondDips(query, p, order) : p;
  const ranks = isRanked ? rankClasses(query, falling, order) : [];
  const isUsable = shipped.needsKey ? `is_valid AND ${draw(query, calibration)}` : 'is_valid';
  const scores = shipped.needsKey ? randomisedScores(query, p, ranks, score) : falling.map((value) => `1 - ${value}`);
  const size = budget ? affordableSize(query, falling, ranks, budget) : atLeast;
  const tests = scores.map((value, k) => {
    const raised = rankPenalty ? `${value} + ${query.number(rankPenalty)} * ${ranks[k]}` : value;
    return `${raised} <= ${thresholdOf(query, rule, group, k)}${size ? ` OR ${ranks[k]} <= ${size}` : ''}`;
  });
  const { passes } = query.step('Whether each class passes its threshold', { passes: tests });

  const any = (labels: number[]) => `(${labels.map((k) => passes[k]).join(' OR ')})`;
  query.step('Whether none does', { is_empty: `NOT ${any([...classes.keys()])}` });
  const inside = passes.map((own, k) => {
    const place = order?.indexOf(k) ?? 0;
    const kept = order ? `${any(order.slice(0, place + 1))} AND ${any(order.slice(place))}` : own;
    return when([[isUsable, empty === 'fill' ? `${kept} OR (is_empty AND ${top} = ${k})` : kept]]);
  });
  return query.step(empty === 'fill' ? 'An empty set gets the likeliest class' : 'The set', { inside }).inside;
}
