// Rows of cells to typed columns.
import { parseNumber, textOf } from '../../cells.js';
import { type Chunk, notANumber, putList } from '../../chunks.js';
import { noFaults } from '../../faults.js';
import { LevelCoder } from '../../levels.js';
import { type Field, valueAt } from '../../nested.js';
import type { ColumnRequest, DecimalMark } from '../../table.js';
import { unevenLines } from '../../text.js';

/** What to take from each row. Positions past the file's own `columns` are those of `derived`. */
export interface Plan extends ColumnRequest<number> {
  delimiter: string;
  decimalMark: DecimalMark;
  columns: string[];
  derived: Field[];
  listLength?: number;
}

export function isEmptyRow(cells: string[]): boolean {
  for (let k = 0; k < cells.length; k++) if (cells[k].trim() !== '') return false;
  return true;
}

/** Takes rows as they are parsed. The garbage collector would copy each cell that was kept to the end of a block. */
export class ColumnFiller {
  private rows = 0;
  private readonly lines: Int32Array;
  private readonly faults = noFaults();
  private readonly texts: { field: number; coder: LevelCoder; codes: Int32Array }[];
  /** Each column of numbers, and last the matrix. */
  private readonly numbers: { fields: Int32Array; values: Float64Array }[];
  private readonly width: number;

  constructor(
    private readonly plan: Plan,
    mostRows: number,
  ) {
    const { text = [], numbers = [], matrix = [], listLength } = plan;
    this.width = listLength ?? matrix.length;
    this.lines = new Int32Array(mostRows);
    this.texts = text.map((field) => ({ field, coder: new LevelCoder(), codes: new Int32Array(mostRows) }));
    this.numbers = [
      ...numbers.map((field) => ({ fields: Int32Array.of(field), values: new Float64Array(mostRows) })),
      { fields: Int32Array.from(matrix), values: new Float64Array(mostRows * this.width) },
    ];
  }

  /** An empty row is passed over. */
  add(given: string[], line: number): void {
    if (isEmptyRow(given)) return;
    const { plan, texts, numbers } = this;
    const cells = plan.derived.length === 0 ? given : this.withDerived(given);
    const row = this.rows++;
    this.lines[row] = line;
    for (let k = 0; k < texts.length; k++) texts[k].codes[row] = texts[k].coder.code(cells[texts[k].field]);
    for (let k = 0; k < numbers.length; k++) {
      const { fields, values } = numbers[k];
      for (let j = 0, at = row * fields.length; j < fields.length; j++) {
        const cell = cells[fields[j]];
        values[at + j] =
          parseNumber(cell, plan.decimalMark) ?? notANumber(this.faults, row, this.nameOf(fields[j]), cell);
      }
    }
    if (plan.list !== undefined) putList(this.matrix(), row, cells[plan.list], this.nameOf(plan.list), this.faults);
  }

  finish(): Chunk & { rowLines?: Int32Array } {
    const { rows, faults } = this;
    return {
      rows,
      text: this.texts.map(({ coder, codes }) => ({ codes: codes.subarray(0, rows), levels: coder.levels })),
      numbers: this.numbers.slice(0, -1).map(({ values }) => values.subarray(0, rows)),
      matrix: this.width > 0 ? this.matrix() : undefined,
      faults,
      rowLines: unevenLines(this.lines.subarray(0, rows)),
    };
  }

  private matrix() {
    const { rows, width } = this;
    return { values: this.numbers.at(-1)!.values.subarray(0, rows * width), rows, columns: width };
  }

  private withDerived(cells: string[]): string[] {
    const { columns, derived } = this.plan;
    return [
      ...cells.slice(0, columns.length),
      ...derived.map(({ source, steps }) => textOf(valueAt(cells[source], steps))),
    ];
  }

  private nameOf(field: number): string {
    const { columns, derived } = this.plan;
    return columns[field] ?? derived[field - columns.length].name;
  }
}
