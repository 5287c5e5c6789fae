/** Up to so many labels are put in order by comparing every pair, which has no branch to mispredict. */
const FEW = 16;

/**
 * The labels of one row from likeliest to least likely, ties in class order. A set needs only the first few, so the
 * row is taken a band of probabilities at a time, and a large band leaves a heap one label at a time.
 */
export class Ranking {
  label = 0;
  probability = 0.5;

  private values: Float32Array | Float64Array = new Float64Array(0);
  private offset = 0;
  private band = 0;
  /** How many labels of the band are left. */
  private size = 0;
  private isHeap = false;
  private readonly bandEdges: Float64Array;
  private readonly keys: Float64Array;
  private readonly labels: Int32Array;
  /** For a small band, its places in `keys` from the least likely up. */
  private readonly order = new Int32Array(FEW);

  constructor(private readonly classes: number) {
    const inner = classes <= 2 * FEW ? [] : [0.5 / classes, 0.5 / classes / 32, 0.5 / classes / 32 ** 3];
    this.bandEdges = Float64Array.of(Infinity, ...inner, -Infinity);
    this.keys = new Float64Array(classes + 1);
    this.labels = new Int32Array(classes + 1);
  }

  open(values: Float32Array | Float64Array, offset: number): void {
    this.values = values;
    this.offset = offset;
    this.band = 0;
    this.size = 0;
  }

  /** Moves `label` and `probability` to the next label. Call it at most once for each class. */
  next(): void {
    while (this.size === 0 && this.band + 1 < this.bandEdges.length) this.fill();
    const { keys, labels } = this;
    const last = --this.size;
    const place = this.isHeap ? 0 : this.order[last];
    this.label = labels[place];
    this.probability = keys[place];
    if (this.isHeap) this.sink(0, keys[last], labels[last]);
  }

  private fill(): void {
    const { values, offset, classes, keys, labels } = this;
    const upper = this.bandEdges[this.band];
    const lower = this.bandEdges[++this.band];
    let size = 0;
    for (let label = 0; label < classes; label++) {
      const p = values[offset + label];
      if (p >= lower && p < upper) {
        keys[size] = p;
        labels[size++] = label;
      }
    }
    this.size = size;
    this.isHeap = size > FEW;
    if (this.isHeap) for (let node = (size >> 1) - 1; node >= 0; node--) this.sink(node, keys[node], labels[node]);
    else this.putInOrder();
  }

  /** Two labels at a time, which halves the reads. An odd one out is paired with a key that comes after all. */
  private putInOrder(): void {
    const { keys, order, size } = this;
    keys[size] = Infinity;
    for (let i = 0; i < size; i += 2) {
      const first = keys[i];
      const second = keys[i + 1];
      let behindFirst = +(second <= first);
      let behindSecond = 1 - behindFirst;
      for (let j = 0; j < i; j++) {
        const key = keys[j];
        behindFirst += +(key < first);
        behindSecond += +(key < second);
      }
      for (let j = i + 2; j < size; j++) {
        const key = keys[j];
        behindFirst += +(key <= first);
        behindSecond += +(key <= second);
      }
      order[behindFirst] = i;
      order[behindSecond] = i + 1;
    }
  }

  private sink(node: number, key: number, label: number): void {
    const { keys, labels, size } = this;
    for (let child = 2 * node + 1; child < size; child = 2 * node + 1) {
      const right = child + 1;
      if (right < size)
        child += keys[right] === keys[child] ? +(labels[right] < labels[child]) : +(keys[right] > keys[child]);
      if (keys[child] < key || (keys[child] === key && labels[child] > label)) break;
      keys[node] = keys[child];
      labels[node] = labels[child];
      node = child;
    }
    keys[node] = key;
    labels[node] = label;
  }
}

/**
 * For ordered classes (Lu, Angelopoulos and Pomerantz 2022): the likeliest label, then always the likelier neighbour of
 * those so far. Ties go to the lower class.
 */
export class OrderedRanking {
  label = 0;
  probability = 0.5;

  private values: Float32Array | Float64Array = new Float64Array(0);
  private offset = 0;
  /** The places in `order` of the next label down and the next label up. */
  private below = 0;
  private above = 0;

  constructor(private readonly order: number[]) {}

  open(values: Float32Array | Float64Array, offset: number): void {
    this.values = values;
    this.offset = offset;
    let top = 0;
    for (let place = 1; place < this.order.length; place++) if (this.at(place) > this.at(top)) top = place;
    this.below = top - 1;
    this.above = top;
  }

  next(): void {
    const place = this.at(this.below) >= this.at(this.above) ? this.below-- : this.above++;
    this.label = this.order[place];
    this.probability = this.at(place);
  }

  private at(place: number): number {
    return place >= 0 && place < this.order.length ? this.values[this.offset + this.order[place]] : -1;
  }
}
