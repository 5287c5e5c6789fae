import { formatCell } from '../../engine/report/format.js';
import type { ReportTable, Row } from '../../engine/report/report.js';
import {
  distinct,
  dots,
  folded,
  has,
  heading,
  scatter,
  type Sections,
  sideBySide,
  table,
  type View,
  where,
} from '../index.js';

/** Up to this many groups each get a colour, so that an arm's groups lie together. */
const FEW_GROUPS = 6;

function acrossArms(arms: ReportTable, slopes: ReportTable): Sections {
  const against = (x: string, gap: string, step: string) => {
    const [line] = where(slopes, { against: gap }).rows;
    return scatter(arms, {
      title: `maxROR against the ${gap}`,
      note: line && `Slope: ${formatCell(line.slope, slopes.columns.slope)} of maxROR for each ${step} of gap.`,
      x,
      y: 'maxRor',
      series: 'arm',
    });
  };
  return [
    heading('Which gap goes with unequal help?'),
    sideBySide(against('sizeGap', 'size gap', 'label'), against('coverageGap', 'coverage gap', 'point')),
  ];
}

const view: View = (report) => {
  const { arms, groups, model, slopes, refusals, marginalArms, marginalGroups } = report.tables;
  const withSets = ({ arm }: Row) => arm !== report.options.control;
  const aided = where(groups, withSets);
  const few = distinct(groups, 'group').length <= FEW_GROUPS;
  const byGroup = few ? { by: 'arm', series: 'group' } : { by: 'group', series: 'arm' };
  // A maxROR that rests on the correction would dwarf the others, and its size means nothing.
  const measured = where(arms, ({ maxRor, corrected }) => maxRor !== null && corrected !== true);
  const hasEffects = has(aided, 'oddsRatio');
  return [
    hasEffects && heading('Do the sets help every group equally?'),
    hasEffects &&
      sideBySide(
        measured.rows.length > 0 &&
          dots(measured, {
            title: 'maxROR by arm',
            note: 'The effect is unequal only if the whole interval is above zero.',
            by: 'arm',
            value: 'maxRor',
            series: 'arm',
          }),
        dots(aided, {
          title: 'Odds ratios against control',
          note: "The further apart an arm's groups are, the larger its maxROR.",
          ...byGroup,
          value: 'oddsRatio',
          log: true,
          target: { value: 1, label: 'no help' },
        }),
      ),
    table(arms),
    table(refusals),
    heading('By group'),
    hasEffects &&
      sideBySide(
        dots(groups, { title: 'Accuracy', ...byGroup, value: 'accuracy' }),
        dots(aided, { title: 'Gain over control', ...byGroup, value: 'gain', target: { value: 0, label: 'no help' } }),
      ),
    sideBySide(
      has(aided, 'adoption') && dots(aided, { title: 'Adoption', ...byGroup, value: 'adoption' }),
      has(aided, 'size') && dots(aided, { title: 'Set size', ...byGroup, value: 'size' }),
    ),
    report.findings.some(({ code }) => code === 'invalid-answers') &&
      folded('Invalid answers', () => [dots(groups, { title: 'Invalid answers', ...byGroup, value: 'invalid' })]),
    hasEffects && marginalGroups && heading('Against marginal sets'),
    hasEffects &&
      marginalGroups &&
      sideBySide(
        dots(marginalGroups, {
          title: 'Gain over marginal sets',
          ...byGroup,
          value: 'gain',
          target: { value: 0, label: 'no change' },
        }),
        table(marginalArms),
      ),
    ...(measured.rows.length > 1 && has(aided, 'coverage') ? acrossArms(measured, slopes) : []),
    folded('The fitted model', () => [table(model)]),
  ];
};

export default view;
