import type { Decisions } from '../../core/decision-logs.js';
import type { Effect } from '../../decisions/impact/effects.js';
import type { ArmComparison, ArmImpact, Figures, Impact } from '../../decisions/impact/impact.js';
import { cellTerm, covariateTerm } from '../../decisions/impact/model.js';
import { slopeOf } from '../../decisions/impact/slope.js';
import type { DecisionLog } from '../../inputs/logs/decision-log.js';
import { column, coverageGapColumn, detail, groupColumn, sizeColumn, sizeGapColumn } from '../../report/columns.js';
import type { ReportTable, Row } from '../../report/report.js';
import { meanEstimate, rateEstimate } from '../../stats/summary.js';

const armColumn = column('Arm', 'name', 'Whose sets the decision-maker saw; in control there were none.');
const counts = {
  items: column('Items', 'count', 'How many items were decided on. Intervals count these, and not the decisions.'),
  decisions: column('Decisions', 'count', 'How many decisions were made, with every repeat.'),
};
const accuracy = column('Accuracy', 'rate', 'The share of decisions that were right.', 'higher');
const behaviour = {
  adoption: column('Adoption', 'rate', 'The share of answers that were in the set.'),
  invalid: column('Invalid', 'rate', 'The share of answers that named no label. They count as wrong.', 'lower'),
  size: sizeColumn,
  coverage: column('Coverage', 'rate', 'The share of the sets shown that held the true label.'),
};

const gain = (against: string) =>
  column('Gain', 'points', `Accuracy with this arm's sets minus accuracy ${against}.`, 'higher');
const oddsRatio = (against: string) =>
  column(
    'Odds ratio',
    'number',
    `The odds of a right decision with this arm's sets over the odds ${against}. At 1 there is no difference.`,
    'higher',
  );
function maxRorColumns(compared: ArmComparison[]) {
  const help =
    "How much larger one group's odds ratio is than another's, at most. At 0 the sets help all groups alike.";
  const corrected = column(
    'Corrected',
    'name',
    'Whether the maxROR rests on a group that was always right or always wrong, so that its size means nothing.',
  );
  return {
    maxRor: column('maxROR', 'rate', help, 'lower'),
    corrected: compared.some(({ maxRor }) => maxRor?.corrected) ? corrected : detail(corrected),
  };
}
const refused = column(
  'Refused',
  'rate',
  'The share of decisions that the model or a filter refused. They count as invalid.',
  'lower',
);

const maxRorCells = ({ maxRor }: ArmComparison): Row => ({
  maxRor: maxRor?.gap ?? null,
  corrected: maxRor?.corrected ?? null,
});
const effectCells = (effect: Effect | null): Row => ({
  gain: effect?.gain ?? null,
  oddsRatio: effect?.oddsRatio ?? null,
});

/** Those that few logs have. */
const rareColumns = ([{ figures }]: ArmImpact[]) => ({
  ...(figures.fitted && {
    fittedAccuracy: column(
      'Fitted accuracy',
      'rate',
      "The model's mean probability of a right decision, which is not what was observed.",
    ),
  }),
  ...(figures.refused && { refused }),
});

function figureCells(figures: Figures, known: Decisions['known'][number]): Row {
  return {
    items: figures.correct.n,
    decisions: figures.correct.rows,
    accuracy: rateEstimate(figures.correct),
    adoption: known.adopted ? rateEstimate(figures.adopted) : null,
    invalid: rateEstimate(figures.invalid),
    size: known.size ? meanEstimate(figures.size) : null,
    coverage: known.covered ? rateEstimate(figures.covered) : null,
    ...(figures.fitted && { fittedAccuracy: rateEstimate(figures.fitted) }),
    ...(figures.refused && { refused: rateEstimate(figures.refused) }),
  };
}

function armsTable(log: DecisionLog, { arms }: Impact): ReportTable {
  return {
    title: 'Arms',
    keys: ['arm'],
    columns: {
      ...{ arm: armColumn, accuracy, ...maxRorColumns(arms), sizeGap: sizeGapColumn, coverageGap: coverageGapColumn },
      ...{ ...rareColumns(arms), ...behaviour, ...counts },
    },
    rows: arms.map((own, arm) => ({
      ...{
        arm: log.arms[arm],
        ...maxRorCells(own),
        sizeGap: own.sizeGap?.gap ?? null,
        coverageGap: own.coverageGap?.gap ?? null,
      },
      ...figureCells(own.figures, log.decisions.known[arm]),
    })),
  };
}

function groupsTable(log: DecisionLog, { arms }: Impact): ReportTable {
  return {
    title: 'Groups',
    keys: ['arm', 'group'],
    columns: {
      ...{ arm: armColumn, group: groupColumn, accuracy, gain: gain('in control'), oddsRatio: oddsRatio('in control') },
      ...{ ...rareColumns(arms), ...behaviour, ...counts },
    },
    rows: arms.flatMap(({ groups, effects }, arm) =>
      groups.map(({ figures }, group) => ({
        ...{ arm: log.arms[arm], group: log.groups[group], ...effectCells(effects[group]) },
        ...figureCells(figures, log.decisions.known[arm]),
      })),
    ),
  };
}

function marginalTables(log: DecisionLog, { arms }: Impact): Record<string, ReportTable> {
  const compared = arms.flatMap(({ againstMarginal }, arm) =>
    againstMarginal ? { arm: log.arms[arm], ...againstMarginal } : [],
  );
  if (compared.length === 0) return {};
  const against = 'with marginal sets';
  return {
    marginalArms: {
      title: 'Arms against marginal sets',
      keys: ['arm'],
      columns: { arm: armColumn, ...maxRorColumns(compared) },
      rows: compared.map((each) => ({ arm: each.arm, ...maxRorCells(each) })),
    },
    marginalGroups: {
      title: 'Groups against marginal sets',
      keys: ['arm', 'group'],
      columns: { arm: armColumn, group: groupColumn, gain: gain(against), oddsRatio: oddsRatio(against) },
      rows: compared.flatMap(({ arm, effects }) =>
        effects.map((effect, group) => ({ arm, group: log.groups[group], ...effectCells(effect) })),
      ),
    },
  };
}

const refusalsTable = (log: DecisionLog, { arms }: Impact): ReportTable => ({
  title: 'Refusals',
  keys: ['arm'],
  columns: {
    ...{ arm: armColumn, refused },
    groupGap: column('Gap', 'points', 'The highest share of any group minus the lowest.', 'lower'),
    change: column('Change', 'points', 'The share minus that in control.', 'lower'),
  },
  rows: arms.map(({ figures, refusals }, arm) => ({
    ...{ arm: log.arms[arm], refused: rateEstimate(figures.refused!) },
    ...{ groupGap: refusals?.gap?.gap ?? null, change: refusals?.change ?? null },
  })),
});

function modelTable({ arms, groups }: DecisionLog, { model, covariates }: Impact): ReportTable {
  const none = { coefficient: null, standardError: null };
  const covariateRows = covariates.map((term) => ({ term, ...((model && covariateTerm(model, term)) ?? none) }));
  const cellRows = arms.flatMap((armName, arm) =>
    groups.flatMap((groupName, group) => {
      if (!model) return [];
      const term = [arm > 0 && `arm[${armName}]`, group > 0 && `group[${groupName}]`].filter(Boolean).join(':');
      return { term: term || 'intercept', ...(cellTerm(model, groups.length, arm, group) ?? none) };
    }),
  );
  return {
    title: 'Model',
    keys: ['term'],
    columns: {
      term: column('Term', 'name', 'A term of the model. Arms are set against control, and groups against the first.'),
      coefficient: column('Coefficient', 'number', 'What the term adds to the log odds of a right decision.'),
      standardError: column('Standard error', 'number', 'Robust to clustering by item, and by participant if known.'),
    },
    rows: [...covariateRows, ...cellRows],
    detail: true,
  };
}

function fitTable({ model }: Impact): ReportTable {
  const help = 'The working correlation between two decisions on one item.';
  return {
    title: 'Fit',
    keys: ['parameter'],
    columns: { parameter: column('Parameter', 'name', 'What was fitted.'), value: column('Value', 'number', help) },
    rows: [{ parameter: 'correlation', value: model?.fit?.correlation ?? null }],
    detail: true,
  };
}

function slopesTable({ arms }: Impact): ReportTable {
  const rowFor = (against: string, gap: 'sizeGap' | 'coverageGap', scale: number) => {
    const points = arms.filter((arm) => arm.maxRor && arm[gap]);
    const slope = slopeOf(
      points.map((arm) => scale * arm[gap]!.gap.value),
      points.map((arm) => arm.maxRor!.gap.value),
      points.map((arm) => (arm.maxRor!.gap.high - arm.maxRor!.gap.low) / 2),
    );
    return slope ? [{ against, slope, arms: points.length }] : [];
  };
  const help =
    'Points of maxROR for each label of size gap or point of coverage gap. It describes these arms, and shows no cause.';
  return {
    title: 'maxROR across arms',
    keys: ['against'],
    columns: {
      against: column('Against', 'name', 'The gap that maxROR is set against.'),
      slope: column('Slope', 'points', help),
      arms: column('Arms', 'count', 'How many arms the line is fitted to. Its interval takes them as independent.'),
    },
    rows: [...rowFor('size gap', 'sizeGap', 1), ...rowFor('coverage gap', 'coverageGap', 100)],
  };
}

export const impactTables = (log: DecisionLog, impact: Impact): Record<string, ReportTable> => ({
  arms: armsTable(log, impact),
  groups: groupsTable(log, impact),
  ...(log.decisions.refused && { refusals: refusalsTable(log, impact) }),
  ...marginalTables(log, impact),
  slopes: slopesTable(impact),
  model: modelTable(log, impact),
  fit: fitTable(impact),
});
