// A question's options, and which of them is right, as question sets write them.
import { InputError } from '../../core/problem.js';
import { quoted } from '../../core/words.js';
import { textOf } from '../../tables/cells.js';
import { addFault, noFaults, refuseFaults } from '../../tables/faults.js';
import { shown, spellingKey } from '../../tables/names.js';
import { cellOf, textColumn } from '../../inputs/roles/key-columns.js';
import { parseSet } from '../../inputs/set-cell.js';
import type { Table } from '../../tables/table.js';

/** Prompts and logs call the options by these, whatever the file does. */
export const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

export interface Offered {
  texts: string[];
  /** What the file calls them. */
  keys: string[];
}

function jsonOf(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch {
    return undefined;
  }
}

/** From one cell for each option, or from one cell that holds them all. */
export function optionsIn(cells: string[]): Offered {
  if (cells.length > 1) return { texts: cells.slice(0, cells.findLastIndex(Boolean) + 1), keys: LETTERS };
  const [cell] = cells;
  const json = jsonOf(cell);
  if (Array.isArray(json)) return { texts: json.map(textOf), keys: LETTERS };
  if (typeof json === 'object' && json !== null) {
    // Parquet gives every row the same keys, with null for the options that a question lacks.
    const entries = Object.entries(json).filter(([, text]) => text !== null);
    return { texts: entries.map(([, text]) => textOf(text)), keys: entries.map(([key]) => key) };
  }
  // Python's way of writing a list, or options between bars. A comma may be part of an option.
  if (/^\[["']/.test(cell)) return { texts: parseSet(cell), keys: LETTERS };
  return { texts: /^[[{]/.test(cell) ? [] : cell.split('|').map((text) => text.trim()), keys: LETTERS };
}

const placeIn = (names: string[], answer: string) => names.map(spellingKey).indexOf(spellingKey(answer));
const numbered = (from: number) => (_: Offered, answer: string) =>
  /^\d+$/.test(spellingKey(answer)) ? Number(spellingKey(answer)) - from : -1;

/** By key, by text, by number from 0 and by number from 1. */
const READINGS = [
  ({ keys }: Offered, answer: string) => placeIn(keys, answer),
  ({ texts }: Offered, answer: string) => placeIn(texts, answer),
  numbered(0),
  numbered(1),
];

/** Each question's right option, or −1 where the cell is empty. One reading must fit the whole column. */
export async function readAnswers(table: Table, column: string, offered: Offered[]): Promise<number[]> {
  const answers = await textColumn(table, column);
  const readings = READINGS.map((reading) => {
    const faults = noFaults();
    const places = offered.map((own, row) => {
      const answer = cellOf(answers, row);
      const place = answer === '' ? -1 : reading(own, answer);
      if (answer !== '' && (place < 0 || place >= own.texts.length))
        addFault(faults, row, column, `${shown(answer)} is none of the options`);
      return place;
    });
    return { places, faults };
  });
  const [best] = readings.toSorted((a, b) => a.faults.count - b.faults.count);
  const remedy = "Write every answer as its option's letter.";
  await refuseFaults(table, best.faults, 'bad-answer', remedy);
  const rivals = readings.filter(
    ({ faults, places }) => faults.count === 0 && places.some((place, row) => place !== best.places[row]),
  );
  if (best === readings[0] || rivals.length === 0) return best.places;
  const found = `The numbers in ${quoted(column)} of ${table.name} could count from 0, count from 1, or be an option's text`;
  throw new InputError('ambiguous-answer', `${found}. ${remedy}`);
}
