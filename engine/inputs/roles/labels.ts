// The true labels, and how the names in other columns are matched to them.
import { NO_LABEL } from '../../core/columns.js';
import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import { isMissing } from '../../tables/cells.js';
import { levelFaults, refuseFaults } from '../../tables/faults.js';
import { countLevels, recode } from '../../tables/levels.js';
import { canonical, nameFinder, shown } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';
import { parseSet } from '../set-cell.js';
import { findColumn, requireColumn } from './find.js';
import { LABEL, profileOf } from './kinds.js';
import { remember } from './rows.js';

export const blankLabels = (table: Table, label: string): InputError =>
  new InputError(
    'no-labels',
    `The column ${quoted(label)} of ${table.name} is blank. Fill in the true labels, or set ${mention('label')}.`,
  );

function severalLabels(table: Table, found: string): InputError {
  const ways = `Audit one class at a time, with a label of yes or no and that class's probability; or bound the share of labels that are missed with \`risk\`, with a row for each case and label.`;
  return new InputError(
    'multi-label',
    `${table.name} is a multi-label file: ${found}. A prediction set is for one true label in each row. ${ways}`,
  );
}

/** Columns such as y_cat and y_dog beside p_cat and p_dog, that mark several classes in some row. */
function refuseIndicators(table: Table): void {
  const marks = table.columns.filter((column) => {
    const name = /^(?:y|y_?true|true|labels?|target|is|has)[_. ](.+)$/i.exec(column)?.[1];
    const hasScore = name && table.columns.some((other) => other !== column && other.endsWith(name));
    return hasScore && profileOf(table, column).cells.every((cell) => /^(0|1|true|false)$/.test(canonical(cell)));
  });
  const fields = marks.map((column) => table.columns.indexOf(column));
  if (!table.sample.some((row) => fields.filter((field) => /^(1|true)$/.test(canonical(row[field]))).length > 1))
    return;
  throw severalLabels(table, `${listOf(marks.map(quoted))} mark several classes in one row`);
}

/** Lists of uneven length are each row's true labels, unless a list of scores stands beside them. */
export function refuseLabelLists(table: Table, label: string): void {
  const isList = (column: string) => profileOf(table, column).kind === 'list';
  if (!isList(label) || table.columns.filter(isList).length > 1) return;
  const cells = firstLabels(table, label);
  const several = cells.find((cell) => parseSet(cell).length > 1);
  if (several !== undefined && cells.some((cell) => parseSet(cell).length === 1))
    throw severalLabels(table, `${quoted(label)} holds lists such as ${shown(several)}`);
}

/** A list under a name such as "labels" is a model's classes, if another column could be the truth. */
export function findLabel(table: Table, given: string | undefined, taken: readonly unknown[]): string {
  const named = findColumn(table, LABEL, given, taken);
  if (named === undefined) refuseIndicators(table);
  const isList = named !== undefined && given === undefined && profileOf(table, named).kind === 'list';
  return (
    (isList ? findColumn(table, LABEL, given, [...taken, named]) : undefined) ??
    requireColumn(table, LABEL, given, taken)
  );
}

export const firstLabels = (table: Table, label: string): string[] =>
  [...new Set(profileOf(table, label).cells.map(canonical))].filter((cell) => !isMissing(cell));

const LONGEST_AFFIX = 50;

/** Names without as much of what they all start and end with as makes most of them `labels`: LABEL_0 is 0, and "low (conf)" is low. */
export function asClasses(names: string[], labels: readonly string[]): string[] {
  const find = nameFinder(labels);
  const shared = (at: (name: string, k: number) => string | undefined) => {
    let length = 0;
    while (
      length < LONGEST_AFFIX &&
      names.every((name) => length < name.length - 1 && at(name, length) === at(names[0], length))
    )
      length++;
    return length;
  };
  const [starts, ends] =
    names.length > 1 ? [shared((name, k) => name[k]), shared((name, k) => name.at(-1 - k))] : [0, 0];
  // A batch of new rows may hold one name only, which shares nothing with another.
  if (names.length === 1 && find(names[0]) === undefined)
    return [labels[find(names[0].replace(/^_*[a-z]+_+/i, ''))!] ?? canonical(names[0])];
  let best = { names: names.map(canonical), found: 0 };
  for (let start = 0; start <= starts; start++) {
    for (let end = 0; end <= ends; end++) {
      const cut = names.map((name) => canonical(name.slice(start, name.length - end)));
      const found = cut.map(find);
      const total = found.filter((k) => k !== undefined).length;
      if (total > best.found) best = { names: cut.map((name, k) => labels[found[k]!] ?? name), found: total };
    }
  }
  return best.names;
}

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
    const isClass = (name: string) => find(name) !== undefined;
    const several = column.levels.find((level, code) => {
      const members = complaints[code] ? parseSet(level, isClass) : [];
      return members.length > 1 && members.every((name) => isClass(name) || /^[01]$/.test(name));
    });
    if (several !== undefined) throw severalLabels(table, `${quoted(label)} holds lists such as ${shown(several)}`);
    const named = `The classes are ${listOf(classes.map(quoted), 12)}.`;
    const unrelated = `${named} None is a label, so these may be the probabilities of something else, such as of belonging to a group: name the model's own with ${mention('probabilities')}, or its classes, in order, with ${mention('classes')}.`;
    const remedy = numbered
      ? `The values have no names, so their classes are 0 to ${classes.length - 1}. Name them in order with ${mention('classes')}.`
      : found.every((code) => code === undefined)
        ? unrelated
        : `${named} Correct the label, or give its class a column.`;
    await refuseFaults(table, levelFaults(column.codes, complaints, label), 'unknown-label', remedy);

    const blank = countLevels(column).reduce((total, rows, code) => total + (found[code] === undefined ? rows : 0), 0);
    if (blank === column.codes.length) throw blankLabels(table, label);
    const text = `${quoted(label)} is blank in ${plural(blank, 'row')}. A row with no label counts in no figure.`;
    const labels = recode(
      column.codes,
      Int32Array.from(found, (code) => code ?? NO_LABEL),
    );
    return { labels, findings: blank > 0 ? [info('unlabelled-rows', text)] : [] };
  });
}
