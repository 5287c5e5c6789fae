// Features as `localized` needs them: coded once on the audit's rows, and then the same way on new ones.
import type { Matrix } from '../../core/columns.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, quoted } from '../../core/words.js';
import { type Dimension, encodeFeatures, learnCoding } from '../../conformal/features.js';
import type { Feature } from '../../inputs/features.js';

/** Each set costs a pass over the neighbours for each dimension. */
const MOST_CELLS = 5_000_000;

const valuesOf = (feature: Feature) => ('values' in feature ? feature.values : feature);

export class CodedFeatures {
  private coding: Dimension[] = [];

  constructor(
    private readonly features: Feature[],
    private readonly rows: number,
  ) {}

  learn(tuningRows: Int32Array): Matrix {
    this.coding = learnCoding(this.features.map(valuesOf), tuningRows);
    if (this.coding.length === 0) {
      throw new InputError(
        'no-features',
        `localized needs columns that describe each row, and none varies. Name them with ${mention('features')}.`,
      );
    }
    return this.encode(this.features, this.rows);
  }

  encode(found: Feature[], rows: number): Matrix {
    if (rows * this.coding.length > MOST_CELLS) {
      const size = `${count(rows)} rows of ${count(this.coding.length)} coded features`;
      throw new InputError(
        'limit',
        `localized takes up to ${count(MOST_CELLS)} feature values, and there are ${size}. Use fewer rows or ${mention('features')}.`,
      );
    }
    const matched = this.features.map((feature) => {
      // Only the marker of blank cells can be absent, from a file that has none.
      const same = found.find(({ name }) => name === feature.name) ?? {
        name: feature.name,
        values: new Float64Array(rows),
      };
      if ('values' in same === 'values' in feature) return valuesOf(same);
      const kind = 'values' in feature ? 'numbers' : 'names';
      throw new InputError(
        'other-features',
        `The feature ${quoted(feature.name)} held ${kind} in the audit, and must here too.`,
      );
    });
    return encodeFeatures(matched, this.coding, rows);
  }
}
