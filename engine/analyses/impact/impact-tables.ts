import type { Figures, Impact } from '../../decisions/impact/impact.js';
import { cellTerm, covariateTerm } from '../../decisions/impact/model.js';
import { slopeOf } from '../../decisions/impact/slope.js';
import { meanEstimate, rateEstimate } from '../../stats/summary.js';
import { column, coverageGapColumn, groupColumn, sizeColumn, sizeGapColumn } from '../../report/columns.js';
import type { ReportTable, Row } from '../../report/report.js';
import type { DecisionLog } from './read-log.js';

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

function figureCells({ correct, adopted, invalid, covered, size }: Figures, arm: number, hasFigures: boolean): Row {
  return {
    items: correct.n,
    decisions: correct.rows,
    accuracy: hasFigures ? rateEstimate(correct) : null,
    adoption: arm > 0 ? rateEstimate(adopted) : null,
    invalid: rateEstimate(invalid),
    size: arm > 0 ? meanEstimate(size) : null,
    coverage: arm > 0 ? rateEstimate(covered) : null,
  };
}

function armsTable(log: DecisionLog, { arms, hasFigures }: Impact): ReportTable {
  const help =
    "How much larger one group's odds ratio is than another's, at most. At 0 the sets help all groups alike.";
  return {
    title: 'Arms',
    keys: ['arm'],
    columns: {
      ...{ arm: armColumn, accuracy, maxRor: column('maxROR', 'rate', help, 'lower') },
      ...{ sizeGap: sizeGapColumn, coverageGap: coverageGapColumn, ...behaviour, ...counts },
    },
    rows: arms.map(({ figures, maxRor, sizeGap, coverageGap }, arm) => ({
      arm: log.arms[arm],
      maxRor: maxRor?.gap ?? null,
      sizeGap: sizeGap?.gap ?? null,
      coverageGap: coverageGap?.gap ?? null,
      ...figureCells(figures, arm, hasFigures),
    })),
  };
}

function groupsTable(log: DecisionLog, { arms, hasFigures }: Impact): ReportTable {
  const gain = column('Gain', 'points', "Accuracy with this arm's sets minus accuracy in control.", 'higher');
  const help = "The odds of a right decision with this arm's sets over the odds in control. At 1 the sets do nothing.";
  const oddsRatio = column('Odds ratio', 'number', help, 'higher');
  return {
    title: 'Groups',
    keys: ['arm', 'group'],
    columns: { arm: armColumn, group: groupColumn, accuracy, gain, oddsRatio, ...behaviour, ...counts },
    rows: arms.flatMap(({ groups }, arm) =>
      groups.map(({ figures, effect }, group) => ({
        arm: log.arms[arm],
        group: log.groups[group],
        gain: effect?.gain ?? null,
        oddsRatio: effect?.oddsRatio ?? null,
        ...figureCells(figures, arm, hasFigures),
      })),
    ),
  };
}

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
  slopes: slopesTable(impact),
  model: modelTable(log, impact),
  fit: fitTable(impact),
});
