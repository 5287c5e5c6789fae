// What an analysis knows of each of its test rows, for the editor to list. A place is a position among those rows.
import type { Categorical, Matrix } from '../core/columns.js';
import type { SetExperiment, SetFit } from '../conformal/sets/experiment.js';
import { formatNumber } from '../report/format.js';
import type { Table } from '../tables/table.js';

/** Named parts of the test rows, each as its places. They are worked out only when they are asked for. */
export type Subgroups = () => Map<string, ArrayLike<number>>;

export interface MethodCases {
  name: string;
  covered: Uint8Array;
  sizes: ArrayLike<number>;
  /** The labels of the sets at these places, or their intervals. */
  membersAt: (places: Int32Array) => string[][] | Promise<string[][]>;
  /** By the key that a report's table has for them, such as `size`. */
  subgroups?: Record<string, Subgroups>;
}

export interface Cases {
  read: { table: Table; taken: string[]; groups: Categorical; probabilities?: Matrix };
  /** For every row of the table. */
  truth: Categorical | Float64Array;
  test: Int32Array;
  methods: MethodCases[];
}

export const setsOf =
  (experiment: SetExperiment, fit: SetFit, classes: string[]): MethodCases['membersAt'] =>
  (places) =>
    experiment.countAt(fit, places, { list: true }).members!.map((set) => set.map((label) => classes[label]));

export const intervalsOf =
  ({ low, high }: { low: Float64Array; high: Float64Array }): MethodCases['membersAt'] =>
  (places) =>
    Array.from(places, (place) => [[low, high].map((ends) => formatNumber(ends[place], 'number')).join(' to ')]);

/** Sets that another tool made, as it wrote them. */
export const writtenSets =
  (table: Table, column: string, test: Int32Array): MethodCases['membersAt'] =>
  async (places) => {
    const [{ codes, levels }] = (await table.read({ text: [column] })).text;
    return Array.from(places, (place) => [levels[codes[test[place]]]]);
  };
