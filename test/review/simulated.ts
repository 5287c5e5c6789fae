// Classifiers whose truth is known, for simulations.
import { randomLcg, randomNormal } from 'd3-random';

export const CLASSES = ['a', 'b', 'c', 'd'];

const shares = (parts: number[]) => parts.map((part) => part / parts.reduce((a, b) => a + b));

/**
 * The columns of `models` classifiers on the same rows, whose logits are correlated at 0.8. `groupOf` is given a
 * uniform draw, and `signal(model, group)` is how far the true class's logit stands out. With `steps`,
 * probabilities are rounded as a small forest's are, so that many rows tie.
 */
export function simulatedModels({
  rows,
  seed,
  models = 1,
  groupOf = (u) => (u < 0.3 ? 'few' : 'many'),
  signal = () => 1.5,
  steps = 0,
}: any) {
  const random = randomLcg(seed * 0.6180339887 + 0.1);
  const normal = randomNormal.source(random)();
  const all = Array.from({ length: models }, () => CLASSES.map(() => new Float64Array(rows)));
  const [label, group]: string[][] = [[], []];
  for (let row = 0; row < rows; row++) {
    const truth = Math.floor(random() * CLASSES.length);
    label.push(CLASSES[truth]);
    group.push(groupOf(random(), row));
    const shared = CLASSES.map(() => Math.sqrt(0.8) * normal());
    all.forEach((columns, model) => {
      const odds = shared.map((z, k) =>
        Math.exp(z + Math.sqrt(0.2) * normal() + (k === truth ? signal(model, group[row]) : 0)),
      );
      const exact = shares(odds);
      const given = steps ? shares(exact.map((p) => Math.round(p * steps) + 0.25)) : exact;
      given.forEach((p, k) => (columns[k][row] = p));
    });
  }
  return all.map((columns, model) => ({
    name: `m${model + 1}`,
    columns: new Map<string, any>([
      ['label', label],
      ['group', group],
      ...CLASSES.map((name, k) => [`p_${name}`, columns[k]] as any),
    ]),
  }));
}

/** The same source with these rows, in this order. */
export const withRows = ({ name, columns }: any, rows: number[]) => ({
  name,
  columns: new Map([...columns].map(([column, cells]) => [column, rows.map((row) => cells[row])])),
});
