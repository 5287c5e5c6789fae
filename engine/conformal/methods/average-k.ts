// Average-K classification (Denis and Hebiri 2017; Lorieul, Joly and Shasha 2021): a threshold for a mean size.
import { reachOfDepth } from '../apply/blocks.js';
import { countSets } from '../apply/count.js';
import { scoresWithin } from './ranked-scores.js';
import { thin } from '../rows.js';
import { mean } from '../../stats/arrays.js';
import { selectSmallest } from '../../stats/quantile.js';
import { marginal } from './marginal.js';
import type { SetMethod } from '../method.js';

const MOST_ROWS = 100_000;

export const averageK: SetMethod = {
  guarantee: () => 'The mean set size is the one asked for, up to sampling noise and ties. No coverage is promised.',
  covers: 'nothing',
  unweighted: true,
  fit(training, settings) {
    const { scorer } = training;
    const rows = thin(training.calibration, MOST_ROWS);
    const size =
      settings.size ?? mean(countSets(scorer, rows, [marginal.fit(training, settings)], settings.empty)[0].sizes);
    if (size >= scorer.classes) return { threshold: Infinity };
    // A filled set has its first label whatever the threshold, so that label is paid for in advance.
    const given = settings.empty === 'fill' ? 1 : 0;
    const wanted = Math.round((size - given) * rows.index.length);
    if (wanted <= 0) return { threshold: -Infinity };
    // The first few labels of each row give a bound, and everything within the bound then gives the answer.
    const firstFew = scoresWithin(scorer, rows.index, reachOfDepth(scorer.classes, Math.ceil(2 * size)), given);
    const bound = selectSmallest(firstFew, wanted);
    const scores = scoresWithin(scorer, rows.index, reachOfDepth(scorer.classes, given, bound), given);
    const threshold = selectSmallest(scores, wanted);
    // Tied scores enter together, so stopping just short of them may come closer.
    const below = scores.filter((score) => score < threshold);
    const upTo = scores.filter((score) => score <= threshold);
    if (upTo.length - wanted <= wanted - below.length) return { threshold };
    return { threshold: below.reduce((a, b) => Math.max(a, b), -Infinity) };
  },
};
