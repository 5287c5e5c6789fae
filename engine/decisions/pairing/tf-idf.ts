// TF-IDF vectors with smoothed weights, count × (1 + ln((1 + N) / (1 + df))), searched through an inverted index.
import { wordsOf } from '../../core/words.js';
import type { Space } from './space.js';

/** Lists of (id, weight), one after another: list i runs from `starts[i]` to `starts[i + 1]`, in order of id. */
interface Lists {
  starts: Int32Array;
  ids: Int32Array;
  weights: Float64Array;
}

function weigh(texts: readonly string[]): Lists & { frequencies: number[] } {
  const vocabulary = new Map<string, number>();
  const idOf = (word: string) => vocabulary.get(word) ?? vocabulary.set(word, vocabulary.size).size - 1;
  const sorted = texts.map((text) => new Int32Array(wordsOf(text).map(idOf)).sort());
  const total = sorted.reduce((words, own) => words + own.length, 0);
  const [starts, ids, weights] = [new Int32Array(texts.length + 1), new Int32Array(total), new Float64Array(total)];
  const frequencies = Array<number>(vocabulary.size).fill(0);
  let end = 0;
  sorted.forEach((own, text) => {
    for (let k = 0; k < own.length; k++) {
      if (k === 0 || own[k] !== own[k - 1]) frequencies[(ids[end++] = own[k])]++;
      weights[end - 1]++;
    }
    starts[text + 1] = end;
  });
  const rarities = frequencies.map((frequency) => 1 + Math.log((1 + texts.length) / (1 + frequency)));
  for (let text = 0; text < texts.length; text++) {
    let squares = 0;
    for (let at = starts[text]; at < starts[text + 1]; at++) squares += (weights[at] *= rarities[ids[at]]) ** 2;
    for (let at = starts[text]; at < starts[text + 1]; at++) weights[at] /= Math.sqrt(squares);
  }
  return { starts, ids, weights, frequencies };
}

/** For each word, the texts that hold it. The lists grow as texts are added. */
class Index {
  readonly #starts: Int32Array;
  readonly #ends: Int32Array;
  readonly #ids: Int32Array;
  readonly #weights: Float64Array;

  constructor(
    private readonly texts: Lists,
    frequencies: number[],
  ) {
    let total = 0;
    this.#starts = Int32Array.from(frequencies, (frequency) => (total += frequency) - frequency);
    [this.#ends, this.#ids, this.#weights] = [this.#starts.slice(), new Int32Array(total), new Float64Array(total)];
  }

  add(text: number): void {
    const { starts, ids, weights } = this.texts;
    for (let at = starts[text]; at < starts[text + 1]; at++) {
      const place = this.#ends[ids[at]]++;
      this.#ids[place] = text;
      this.#weights[place] = weights[at];
    }
  }

  /** Writes a text's cosine to each text that has been added. */
  compare(text: number, into: Float64Array): void {
    const { starts, ids, weights } = this.texts;
    into.fill(0);
    for (let at = starts[text]; at < starts[text + 1]; at++) {
      addScaled(this.#ids, this.#weights, this.#starts[ids[at]], this.#ends[ids[at]], weights[at], into);
    }
  }
}

function addScaled(
  ids: Int32Array,
  weights: Float64Array,
  from: number,
  to: number,
  scale: number,
  into: Float64Array,
) {
  for (let at = from; at < to; at++) into[ids[at]] += scale * weights[at];
}

/** Every text must hold a word. */
export function tfIdfSpace(texts: readonly string[]): Space {
  const { frequencies, ...lists } = weigh(texts);
  const { starts, ids, weights } = lists;
  return {
    size: texts.length,
    slack: 0,
    cosine(i, j) {
      let total = 0;
      for (let x = starts[i], y = starts[j]; x < starts[i + 1] && y < starts[j + 1];) {
        if (ids[x] === ids[y]) total += weights[x++] * weights[y++];
        else if (ids[x] < ids[y]) x++;
        else y++;
      }
      return total;
    },
    sweep(visit) {
      const [index, cosines] = [new Index(lists, frequencies), new Float64Array(texts.length)];
      for (let i = 0; i < texts.length; i++) {
        index.compare(i, cosines);
        visit(i, cosines);
        index.add(i);
      }
    },
    among(items) {
      const index = new Index(lists, frequencies);
      for (const item of items) index.add(item);
      return (i, into) => index.compare(i, into);
    },
  };
}
