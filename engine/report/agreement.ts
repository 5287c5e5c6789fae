// Whether a rerun gives what a report says.
import { warning } from '../core/finding.js';
import { listOf, plural } from '../core/words.js';
import { formatCell } from './format.js';
import { alike, pairTables } from './pairs.js';
import type { Cell, Column, Report, Row } from './report.js';
import { figureName, type Review, review, textColumn } from './review.js';

export type Verification = Review<'agrees' | 'input changed' | 'differs'>;

const title = (name: string) => `Verification: ${name}`;

function differingFigures(saved: Report, rerun: Report): Row[] {
  const shown = (cell: Cell | undefined, column: Column) => (cell === undefined ? 'absent' : formatCell(cell, column));
  return pairTables(saved, rerun).flatMap(({ table, columns }) =>
    columns.flatMap(({ name, column, pairs }) =>
      pairs
        .filter(({ before, after }) => !alike(before, after))
        .map(({ row, before, after }) => {
          const texts = [shown(before, column), shown(after, column)];
          // A difference too small to show is given as it is stored.
          const [was, is] = texts[0] === texts[1] ? [before, after].map((cell) => JSON.stringify(cell)) : texts;
          return { table: table.title, figure: figureName(table, row, name), saved: was, rerun: is };
        }),
    ),
  );
}

/** A reviewer relies on the words too, and `predict` on the calibration. */
function differingParts(saved: Report, rerun: Report): string[] {
  const parts = ({ verdict, recommendation, findings, guarantees, options, calibration, inputs, tables }: Report) => ({
    ...{ verdict, recommendation, findings, guarantees, options, calibration },
    inputs: inputs.map(({ sha256, rows }) => [sha256, rows]),
    'column descriptions': Object.fromEntries(
      Object.entries(tables).map(([name, table]) => [name, { ...table, rows: [] }]),
    ),
  });
  const fresh = new Map(Object.entries(parts(rerun)));
  return Object.entries(parts(saved)).flatMap(([name, part]) => (alike(part, fresh.get(name)) ? [] : [name]));
}

export function agreement(name: string, saved: Report, rerun: Report): Verification {
  const [rows, parts] = [differingFigures(saved, rerun), differingParts(saved, rerun)];
  if (rows.length + parts.length === 0) {
    const verdict = 'All agree: the input is unchanged, and a rerun gives the same figures.';
    return review('verify', { title: title(name), status: 'agrees', verdict, findings: [], tables: {} });
  }
  const found =
    rows.length > 0
      ? `The figures differ: the input is unchanged, but a rerun disagrees on ${plural(rows.length, 'figure')}.`
      : `The report differs from a rerun in its ${listOf(parts, 8)}, though not in its figures.`;
  const cause = 'It was edited, or made by another release of Fairset. Run the analysis again to replace it.';
  const columns = {
    table: textColumn('Table', 'The table of the report.'),
    figure: textColumn('Figure', 'The column and the row.'),
    saved: textColumn('In the report', 'What the report says.'),
    rerun: textColumn('On a rerun', 'What the same input and options give now.'),
  };
  return review('verify', {
    title: title(name),
    status: 'differs',
    verdict: `${found} ${cause}`,
    findings: rows.length > 0 && parts.length > 0 ? [warning('other-parts', `So do its ${listOf(parts, 8)}.`)] : [],
    tables: { figures: { title: 'Figures that differ', keys: ['table', 'figure'], columns, rows } },
  });
}

export const staleSentence = (paths: string[]): string =>
  `The input changed: ${listOf(paths)} ${paths.length > 1 ? 'are' : 'is'} not what this report was made from.`;

export function inputChanged(name: string, paths: string[]): Verification {
  const advice =
    'Run the analysis again. If the data should be the same, check that Git has not converted line endings.';
  const verdict = `${staleSentence(paths)} ${advice}`;
  return review('verify', { title: title(name), status: 'input changed', verdict, findings: [], tables: {} });
}
