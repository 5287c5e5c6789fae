// Embeddings. The sweep over all pairs only screens them, so it works on rounded vectors: whole numbers small enough
// that two products fit in one double, which halves the multiplications.
import { dot } from '../../stats/vectors.js';
import type { Space } from './space.js';

/** The length of a rounded vector. A product of two stays below half of `SHIFT`. */
const SCALE = 5600;
const SHIFT = 2 ** 26;
/** The items that are compared with all earlier ones in one pass, few enough to stay in the processor's cache. */
const BAND = 64;

/** Four packed rows from `own` against two from `other`, so that each number that is loaded serves several products. */
function multiply(
  packed: Float64Array,
  own: number,
  rounded: Float64Array,
  other: number,
  length: number,
  into: Float64Array,
) {
  // prettier-ignore
  let a0 = 0, a1 = 0, b0 = 0, b1 = 0, c0 = 0, c1 = 0, d0 = 0, d1 = 0;
  for (const end = (own + 4 * length) | 0; own < end; own = (own + 4) | 0, other = (other + 2) | 0) {
    const x = rounded[other];
    const y = rounded[(other + 1) | 0];
    const a = packed[own];
    const b = packed[(own + 1) | 0];
    const c = packed[(own + 2) | 0];
    const d = packed[(own + 3) | 0];
    a0 += a * x;
    a1 += a * y;
    b0 += b * x;
    b1 += b * y;
    c0 += c * x;
    c1 += c * y;
    d0 += d * x;
    d1 += d * y;
  }
  into[0] = a0;
  into[1] = a1;
  into[2] = b0;
  into[3] = b1;
  into[4] = c0;
  into[5] = c1;
  into[6] = d0;
  into[7] = d1;
}

/** Where number `k` of a row is, when rows lie interleaved in sets of `abreast`. */
const placeOf = (row: number, k: number, length: number, abreast: number) =>
  (row - (row % abreast)) * length + abreast * k + (row % abreast);

/** Writes the rough cosines of the band from `first`, each of its items `width` after the last. */
function compareBand(rounded: Float64Array, length: number, first: number, into: Float64Array, width: number): void {
  const packed = new Float64Array((BAND / 2) * length);
  for (let i = 0; i < BAND; i++) {
    for (let k = 0; k < length; k++)
      packed[placeOf(i >> 1, k, length, 4)] += rounded[placeOf(first + i, k, length, 2)] * (i % 2 ? SHIFT : 1);
  }
  const products = new Float64Array(8);
  for (let j = 0; j < first + BAND; j += 2) {
    for (let row = 0; row < BAND / 2; row += 4) {
      multiply(packed, row * length, rounded, j * length, length, products);
      for (let k = 0; k < 8; k++) {
        const upper = Math.floor(products[k] / SHIFT + 0.5);
        const at = 2 * (row + (k >> 1)) * width + j + (k & 1);
        into[at] = (products[k] - upper * SHIFT) * (1 / SCALE ** 2);
        into[at + width] = upper * (1 / SCALE ** 2);
      }
    }
  }
}

/** Vectors of one length, none of them zero. */
export function denseSpace(vectors: ArrayLike<number>[]): Space {
  const [size, length] = [vectors.length, vectors[0].length];
  const norms = vectors.map((vector) => Math.sqrt(dot(vector, vector)));
  const cosine = (i: number, j: number) => dot(vectors[i], vectors[j]) / (norms[i] * norms[j]);
  // Rounding moves a vector of length 1 by no more than this.
  const moved = Math.sqrt(length) / 2 / SCALE;
  return {
    size,
    cosine,
    slack: 2 * moved + moved ** 2,
    sweep(visit) {
      const width = Math.ceil(size / BAND) * BAND;
      const [rounded, rows] = [new Float64Array(width * length), new Float64Array(BAND * width)];
      vectors.forEach((vector, i) => {
        for (let k = 0; k < length; k++) rounded[placeOf(i, k, length, 2)] = Math.round((SCALE * vector[k]) / norms[i]);
      });
      for (let first = 0; first < size; first += BAND) {
        compareBand(rounded, length, first, rows, width);
        for (let i = first; i < Math.min(size, first + BAND); i++) visit(i, rows.subarray((i - first) * width));
      }
    },
    among: (items) => (i, into) => items.forEach((j) => (into[j] = cosine(i, j))),
  };
}
