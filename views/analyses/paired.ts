import type { Report, ReportTable, Row } from '../../engine/report/report.js';
import {
  bars,
  dots,
  folded,
  has,
  heading,
  lines,
  note,
  only,
  sideBySide,
  table,
  valueOf,
  type View,
  where,
} from '../index.js';

const NO_GAIN = { value: 0, label: 'no gain' };
const mainArms = ({ arm }: Row) => arm === 'single' || arm === 'paired';

/** The mean gaps with the limit L × distance as one more line, as far as it stays among them. */
function withLimit(gaps: ReportTable, constant: number): ReportTable {
  const distances = gaps.rows.map(({ distance }) => valueOf(distance));
  const ends = [0, Math.min(Math.max(...distances), 1 / constant)];
  const limit = ends.map((distance, bin) => ({ arm: 'limit: L × distance', bin, distance, gap: constant * distance }));
  return { ...gaps, rows: [...gaps.rows, ...limit] };
}

const view: View = (report) => {
  const {
    arms,
    gains,
    groups,
    lipschitz,
    curve,
    gaps,
    worst,
    distances,
    closest,
    refusals,
    groupRefusals,
  }: Partial<Report['tables']> = report.tables;
  const constant = Number(report.options.lipschitz);
  const hasFloor = has(lipschitz, 'violations');
  const named = gains && {
    ...gains,
    rows: gains.rows.map((row) => ({ ...row, arm: `${row.arm as string} against ${row.against as string}` })),
  };
  return [
    named && heading('Does pairing make the answers better?'),
    named &&
      sideBySide(
        dots(arms, { title: 'Accuracy', by: 'arm', value: 'accuracy', series: 'arm' }),
        dots(named, { title: 'Gain on the same questions', by: 'arm', value: 'gain', target: NO_GAIN }),
      ),
    gains && table(only(gains, 'gain', 'p', 'bothRight', 'onlyThis', 'onlyOther', 'bothWrong')),
    groups &&
      sideBySide(
        dots(groups, { title: 'Accuracy by group', by: 'group', value: ['single', 'paired'], axis: 'Accuracy' }),
        dots(groups, { title: 'Gain by group', by: 'group', value: 'gain', target: NO_GAIN }),
      ),
    heading('Do similar options get similar scores?'),
    !hasFloor && note('There is no rerun floor, so no violation rate is shown.', 'warning'),
    hasFloor &&
      gaps &&
      curve &&
      sideBySide(
        lines(withLimit(where(gaps, mainArms), constant), {
          title: 'Confidence gap against distance',
          note: 'The mean gap in each band of matched options. The shading is what reruns alone can give.',
          x: 'distance',
          y: 'gap',
          series: 'arm',
        }),
        lines(where(curve, mainArms), {
          title: 'Violations against L',
          note: 'A larger constant allows larger gaps.',
          x: 'constant',
          y: 'violations',
          series: 'arm',
          ringed: { label: `L = ${constant}`, test: (row) => row.constant === constant },
        }),
      ),
    lipschitz &&
      table(only({ ...where(lipschitz, { labels: 'all' }), keys: ['arm'] }, 'violations', 'change', 'p', 'ratio95')),
    lipschitz &&
      folded('By whether the true labels agree', () => [table(where(lipschitz, ({ labels }) => labels !== 'all'))]),
    table(worst),
    worst &&
      note(
        'A report holds ids only. To read these pairs side by side, run the study in the editor and open its decisions.',
      ),
    heading('How the questions were asked'),
    sideBySide(table(refusals), table(groupRefusals)),
    table(arms && only(arms, 'instability', 'orderFlips', 'refused', 'invalid', 'calls', 'tokens')),
    distances &&
      bars(distances, {
        title: 'Distances within pairs',
        note: 'Texts with nothing in common are at 0.71.',
        by: 'band',
        value: 'pairs',
      }),
    closest && folded('The closest pairs', () => [table(closest)]),
  ];
};

export default view;
