// Tables to audit and then to predict for, each with the awkward things that exported code must get right.
import { predictions } from '../../bench/workloads.mjs';
import { METHOD_NAMES } from '../../engine/conformal/methods/index.js';
import { SCORE_NAMES } from '../../engine/conformal/apply/scores.js';
import { generator, times } from '../coverage/support.js';

/** In the order that a calibration has them. */
const CLASSES = ['a "b"', 'c`d; --', "it's \\", '猫 %s'];
const GROUPS = ["O'Neil \\", '${env:HOME}', 'Émigré "x"\n-- y', ''];
const ROWS = 500;
const EXPORTABLE = METHOD_NAMES.filter((name) => name !== 'localized');

const simulated = [...predictions({ rows: ROWS, classes: 4, seed: 5 })].map((row) => ({ ...row, p: [...row.p] }));
const rounded = (values: number[], decimals: number) => values.map((value) => Number(value.toFixed(decimals)));
const under = (prefix: string, values: unknown[]) => Object.fromEntries(values.map((v, k) => [prefix + CLASSES[k], v]));

const facts = ({ row, group, label }) => ({
  row,
  id: `case é${row}`,
  'the "group"': GROUPS[group],
  age: row % 17 === 0 ? null : 18.5 + ((row * 7) % 60),
  flag: row % 2 === 0,
  label: CLASSES[label],
});

/** Two decimals make many ties, within rows and at thresholds. Some rows are in percent, and some sum to anything. */
const columns = simulated.map((row) => {
  const scale = row.row % 11 === 0 ? 100 : row.row % 13 === 0 ? 0.37 : 1;
  return {
    ...facts(row),
    ...under(
      'p_',
      rounded(
        rounded(row.p, 2).map((p) => p * scale),
        6,
      ),
    ),
  };
});

const strangers = (rows: object[]) =>
  ['never seen', " o'neil  \\ ", ...times(6, () => 'never seen')].map((group, k) => ({
    ...rows[k],
    id: `new ${k}`,
    'the "group"': group,
  }));

const spoilt = (rows: object[], ...changes: object[]) => changes.map((change) => ({ ...rows[0], ...change }));
const badColumns = (prefix: string) => [NaN, null].map((value) => under(prefix, [value]));

export interface Case {
  rows: any[];
  /** New rows, beside the audited ones. */
  more?: any[];
  /** Rows that must get nothing. */
  bad: any[];
  /** A row as the arguments of exported Python and JavaScript. */
  call: (row: any) => any;
  analysis?: 'intervals';
  /** The options of each report. Every method of each is exported. */
  reports: Record<string, any>;
}

const byGroup = { group: ['the "group"'], key: 'id', minGroup: 10, folds: 1, alpha: 0.2 };
const callWith = (prefix: string, group: (row: any) => unknown) => (row) => ({
  numbers: CLASSES.map((name) => row[prefix + name]),
  group: group(row),
  key: row.id,
});
const ownGroup = (row) => row['the "group"'];

const plain = {
  rows: columns,
  more: strangers(columns),
  bad: spoilt(columns, ...badColumns('p_'), under('p_', [-0.1]), under('p_', [Infinity]), under('p_', [0, 0, 0, 0])),
};
const logits = simulated.map((row) => ({ ...facts(row), ...under('logit_', row.p.map(Math.log)) }));
const lists = simulated.map((row) => ({
  ...facts(row),
  probs: rounded(row.p, 3)
    .map((p) => p + 1e-9)
    .reverse(),
}));
const lone = simulated.map((row) => ({
  ...facts(row),
  label: row.label < 2 ? 'yes' : 'no',
  p_yes: Number((row.p[0] + row.p[1]).toFixed(2)),
}));

const { normal } = generator(3);
const forecasts = simulated.map((row) => {
  const [prediction, sigma] = [normal(), 0.5 + row.group / 3];
  const known: any = facts(row);
  delete known.label;
  const [lower, upper] = row.row % 50 === 0 ? [1, -1] : [-1, 1];
  return {
    ...known,
    y: prediction + sigma * normal(),
    prediction,
    sigma,
    lower: prediction + lower,
    upper: prediction + upper,
  };
});

export const CASES: Record<string, Case> = {
  'my "rows"': {
    ...plain,
    call: callWith('p_', ownGroup),
    reports: {
      ...Object.fromEntries(SCORE_NAMES.map((score) => [score, { ...byGroup, score, methods: EXPORTABLE }])),
      'empty sets kept': { ...byGroup, alpha: 0.6, empty: 'keep', methods: ['marginal', 'class-conditional'] },
      'empty sets filled': { ...byGroup, alpha: 0.6, methods: ['marginal', 'class-conditional'] },
      temperature: { ...byGroup, temperature: 1.7, methods: ['mondrian', 'guarded', 'adaptive-level'] },
      'temperature and raps': { ...byGroup, temperature: 0.6, score: 'raps', seed: 7, methods: ['marginal'] },
      ordered: {
        ...{ ...byGroup, ordered: true },
        methods: ['marginal', 'class-conditional', 'backward', 'equal-size-blind', 'adaptive-level'],
      },
      'ordered aps': { ...byGroup, ordered: true, score: 'aps', methods: ['marginal', 'mondrian-class'] },
    },
  },
  banded: {
    ...plain,
    call: callWith('p_', (row) => [row.flag, row.age ?? '']),
    reports: { bands: { ...byGroup, group: ['flag', 'age'], bands: [30.5, 60], methods: ['mondrian'] } },
  },
  logits: {
    rows: logits,
    bad: spoilt(
      logits,
      ...badColumns('logit_'),
      under(
        'logit_',
        times(4, () => -Infinity),
      ),
    ),
    call: callWith('logit_', ownGroup),
    reports: { logits: { ...byGroup, logits: 'logit_', methods: ['mondrian', 'class-conditional'] } },
  },
  lists: {
    rows: lists,
    bad: spoilt(lists, { probs: [0.5, 0.25, 0.25] }, { probs: [0.5, 0.125, 0.125, 0.125, 0.125] }),
    call: (row) => ({ numbers: row.probs.toReversed(), group: '', key: '' }),
    reports: {
      list: { ...byGroup, probabilities: 'probs', classes: CLASSES.toReversed(), methods: ['class-conditional'] },
    },
  },
  lone: {
    rows: lone,
    bad: spoilt(lone, { p_yes: 1.2 }, { p_yes: NaN }),
    call: (row) => ({ numbers: [1 - row.p_yes, row.p_yes], group: ownGroup(row), key: '' }),
    reports: { 'one column': { ...byGroup, methods: ['marginal', 'mondrian-class'] } },
  },
  forecasts: {
    analysis: 'intervals',
    rows: forecasts,
    more: strangers(forecasts),
    bad: spoilt(
      forecasts,
      { prediction: NaN, lower: NaN },
      { sigma: 0, upper: Infinity },
      { prediction: null, upper: null },
    ),
    call: ({ prediction, lower, upper, sigma, ...row }) => ({
      prediction,
      lower,
      upper,
      scale: sigma,
      group: ownGroup(row),
    }),
    reports: {
      intervals: {
        ...byGroup,
        key: undefined,
        scale: 'sigma',
        methods: ['split', 'split-mondrian', 'cqr', 'cqr-mondrian'],
      },
    },
  },
};
