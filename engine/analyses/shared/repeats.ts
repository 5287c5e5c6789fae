// The split drawn again and again, from all the rows in use, whatever a split column says.
import { type Job, oneThread } from '../../core/jobs.js';
import type { Experiment } from '../../conformal/experiment.js';
import { IntervalExperiment, type Regression } from '../../conformal/intervals/experiment.js';
import type { Measurement } from '../../conformal/measure.js';
import { type Classified, type ScoredSettings, SetExperiment } from '../../conformal/sets/experiment.js';
import { summarise } from '../../stats/summary.js';
import type { Context } from '../analysis.js';
import { judge, type Tested } from './advice/standing.js';
import { type Repeat, repeatOf } from './advice/verdict.js';

interface Redrawing extends Pick<Tested, 'classes' | 'guard'> {
  methods: string[];
  /** The method that the verdict is on. */
  lead: string;
  /** Whether every method's gaps are wanted, which costs more than its means. */
  withGaps: boolean;
}

/** One split's figures, for each method. */
export interface Redrawn {
  lead: Repeat;
  means: { coverage: number; size: number }[];
  figures: Pick<Measurement, 'sizeGap' | 'coverageGap' | 'size' | 'coverage' | 'worst'>[];
}

export const redrawJob: Job<Redrawing & { data: Classified | Regression; settings: ScoredSettings }, Redrawn> = {
  name: 'redraw',
  start:
    ({ data, settings: first, methods, lead, withGaps, classes, guard }) =>
    (repeat) => {
      const settings = { ...first, seed: first.seed + repeat, resplit: true };
      const own = 'truth' in data ? new IntervalExperiment(data, settings) : new SetExperiment(data, settings);
      const again: Experiment = own;
      const { grouping } = again;
      const fits = methods.map((name) => again.fit(name));
      const measured = again.measure(fits.filter(({ name }) => withGaps || name === lead));
      const labels = 'testLabels' in own ? own.testLabels : undefined;
      const tested = { alpha: settings.alpha, grouping, labels, classes, guard };
      return {
        lead: repeatOf(
          judge(
            measured.find(({ name }) => name === lead)!,
            again.methods[lead],
            tested,
          ),
        ),
        means: (withGaps ? [] : again.count(fits)).map(({ covered, sizes }) => ({
          coverage: summarise(covered, grouping).mean,
          size: summarise(sizes, grouping).mean,
        })),
        figures: measured.map(({ sizeGap, coverageGap, size, coverage, worst }) => ({
          sizeGap,
          coverageGap,
          size,
          coverage,
          worst,
        })),
      };
    },
};

export function redrawSplits(
  { data, settings }: SetExperiment | IntervalExperiment,
  what: Redrawing,
  repeats: number,
  { progress, threads = oneThread }: Context,
): Redrawn[] {
  // Features are made by a function, which cannot be sent. The method that needs them shares out its own rows.
  const staysHere = 'features' in data && data.features !== undefined;
  const input = {
    ...what,
    data: staysHere ? data : { ...data, threads: undefined },
    settings: settings as ScoredSettings,
  };
  return (staysHere ? oneThread : threads)(redrawJob, input, repeats, (fraction) =>
    progress({ stage: 'Redrawing the split', fraction }),
  );
}
