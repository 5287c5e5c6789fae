// Which of two classes a lone column of probabilities is for.
import type { Categorical } from '../../core/columns.js';
import { nameFinder, spellingKey } from '../../tables/names.js';

const POSITIVE = /^(1|true|yes|y|t|pos|positive)$/;
const SCORE_WORD = /_(prob|proba|probability|score|logit)_$/;
/** How many standard errors apart the classes' mean values must be to settle it. */
const CLEAR = 3;

/** Words between underscores, so that one name can be found whole in another. */
const wordsOf = (text: string) => `_${spellingKey(text).replace(/(?<=\p{L})(?=\d+$)|[^\p{L}\p{N}-]+/gu, '_')}_`;

/** The class that the column's name ends in: p_cat, cat_prob, p_not_cat. */
function namedClass(column: string, classes: readonly string[]): string | undefined {
  const words = wordsOf(column).replace(SCORE_WORD, '_');
  const [named] = classes
    .filter((name) => words.endsWith(wordsOf(name)) && words !== '_p_' && words !== '_y_')
    .sort((a, b) => b.length - a.length);
  if (named === undefined) return undefined;
  const negated = /_(not|non|no)$/.test(words.slice(0, -wordsOf(named).length));
  return negated ? classes.find((name) => name !== named) : named;
}

/** The class whose rows clearly have the higher values, as they do under any model that beats a coin. */
function likelierClass(values: Float64Array, { codes, levels }: Categorical, classes: readonly string[]) {
  const classOf = levels.map(nameFinder(classes));
  const totals = classes.map(() => ({ rows: 0, sum: 0, squares: 0 }));
  values.forEach((value, row) => {
    const own = totals[classOf[codes[row]] ?? -1];
    if (!own || !Number.isFinite(value)) return;
    own.rows++;
    own.sum += value;
    own.squares += value * value;
  });
  const [first, second] = totals.map(({ rows, sum, squares }) => ({
    mean: sum / rows,
    variance: (squares - (sum * sum) / rows) / (rows - 1) / rows,
  }));
  const lead = (second.mean - first.mean) / Math.sqrt(Math.max(0, first.variance + second.variance));
  return Math.abs(lead) > CLEAR ? classes[+(lead > 0)] : undefined;
}

/** By the column's name, or else by the labels, or else by custom: the class that means "yes", or the second. */
export function positiveClass(
  column: string,
  classes: readonly string[],
  values: Float64Array,
  labels?: Categorical,
): string {
  return (
    namedClass(column, classes) ??
    (labels && likelierClass(values, labels, classes)) ??
    classes.find((name) => POSITIVE.test(spellingKey(name))) ??
    classes[1]
  );
}
