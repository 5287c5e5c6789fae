import { NO_LABEL } from '../../core/columns.js';
import { type Finding, info } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import { isMissing } from '../../tables/cells.js';
import { levelFaults, refuseFaults } from '../../tables/faults.js';
import { countLevels, recode } from '../../tables/levels.js';
import { nameFinder, shown } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';
import { remember } from './rows.js';

/** The labels that occur. A word such as "None" counts only if `keepWords`, since it may well be a class. */
export async function labelsIn(table: Table, label: string, keepWords = false): Promise<string[]> {
  const [{ levels }] = (await table.read({ text: [label] })).text;
  const present = levels.filter((level) => !isMissing(level));
  return keepWords || present.length < 2 ? levels.filter((level) => level !== '') : present;
}

/** Each row's class, found by name. "NA" and its like mean no label, unless a class has that name. */
export function matchLabels(table: Table, label: string, classes: string[], numbered = false) {
  return remember(table, 'labels', [label, classes], async (): Promise<{ labels: Int32Array; findings: Finding[] }> => {
    const [column] = (await table.read({ text: [label] })).text;
    const find = nameFinder(classes);
    // Booleans are 0 and 1 to most libraries.
    const asNumber = (level: string) => (classes.length === 2 ? ['false', 'true'].indexOf(level.toLowerCase()) : -1);
    const found = column.levels.map((level) => find(level) ?? find(String(asNumber(level)).replace('-1', '')));
    const complaints = column.levels.map((level, code) =>
      found[code] !== undefined || isMissing(level) ? undefined : `the label ${shown(level)} has no probabilities`,
    );
    const remedy = numbered
      ? `The values have no names, so their classes are 0 to ${classes.length - 1}. Name them in order with --classes.`
      : `The classes are ${listOf(classes.map(quoted), 12)}. Correct the label, or give its class a column.`;
    await refuseFaults(table, levelFaults(column.codes, complaints, label), 'unknown-label', remedy);

    const blank = countLevels(column).reduce((total, rows, code) => total + (found[code] === undefined ? rows : 0), 0);
    if (blank === column.codes.length) {
      const message = `The column ${quoted(label)} of ${table.name} is blank. Fill in the true labels, or set --label.`;
      throw new InputError('no-labels', message);
    }
    const text = `${quoted(label)} is blank in ${plural(blank, 'row')}. A row with no label counts in no figure.`;
    const labels = recode(
      column.codes,
      Int32Array.from(found, (code) => code ?? NO_LABEL),
    );
    return { labels, findings: blank > 0 ? [info('unlabelled-rows', text)] : [] };
  });
}
