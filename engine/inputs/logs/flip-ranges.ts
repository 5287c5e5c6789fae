// The acceptable raw values of each case and action, from a file of their own or from columns of the log.
import type { CaseRange } from '../../core/decision-logs.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, plural, quoted } from '../../core/words.js';
import { parseNumber } from '../../tables/cells.js';
import { addFault, noFaults, refuseFaults } from '../../tables/faults.js';
import { nameFinder, shown, spellingKey } from '../../tables/names.js';
import type { DecimalMark, Table } from '../../tables/table.js';
import { findColumn, requireColumn, role } from '../roles/find.js';
import { cellOf, textColumn } from '../roles/key-columns.js';
import { parseSet } from '../set-cell.js';
import { ACTION, CASE } from './flip-layout.js';
import type { FlipLog } from './flip-log.js';
import { isBlank } from './flip-values.js';

const COLUMNS = ['allowed allowed_values acceptable', 'min', 'max', 'adjudicated_by'];

export interface Ranges {
  /** By action, then case. */
  byAction: (CaseRange | undefined)[][];
  /** For each row of the log, whether its raw value is in its range. */
  accepted: Uint8Array;
  findings: Finding[];
}

/** A number where the text is one, so that 2 and 2.0 are alike. */
type Raw = number | string;
const rawOf = (text: string, mark: DecimalMark): Raw => parseNumber(text, mark) ?? spellingKey(text);

interface Range {
  /** The members of a set, or the two ends of an interval. */
  marks: Raw[];
  isInterval: boolean;
  written: string;
}

const holds = ({ marks, isInterval }: Range, raw: Raw) =>
  isInterval ? raw >= marks[0] && raw <= marks[1] : marks.includes(raw);

/** A range, or what is wrong with it. */
function parseRange([allowed, min, max]: string[], mark: DecimalMark): Range | string {
  const written = `${allowed}\n${min}\n${max}`;
  if (allowed === '') {
    const marks = [min || '-inf', max || 'inf'].map((end) => parseNumber(end, mark) ?? NaN);
    return marks[0] <= marks[1] ? { marks, isInterval: true, written } : 'min and max are not two numbers in order';
  }
  if (min !== '' || max !== '') return 'it has both allowed values and a min or max';
  if (/\d\s*(-|–|\.\.|to)\s*\d/.test(allowed)) return `${shown(allowed)} looks like an interval`;
  return { marks: parseSet(allowed).map((member) => rawOf(member, '.')), isInterval: false, written };
}

/** The decision that a raw value leads to: by the action's cut, or else as the log shows it anywhere. NaN if unknown. */
function sideFinder(log: FlipLog, action: number, raws: Raw[]): (raw: Raw) => number {
  const cut = log.cuts[action];
  if (cut) return (raw) => cut(Number(raw));
  const sides = new Map<Raw, number>();
  log.values.forEach((value, row) => {
    if (log.actions.codes[row] === action && !Number.isNaN(value)) sides.set(raws[log.raw.codes[row]], value);
  });
  const numbers = [...sides.keys()]
    .filter((raw) => typeof raw === 'number' && !Number.isNaN(raw))
    .sort((a, b) => +a - +b);
  return (raw) => {
    if (sides.has(raw) || typeof raw !== 'number') return sides.get(raw) ?? NaN;
    const near = [numbers.findLast((seen) => +seen < raw), numbers.find((seen) => +seen > raw)];
    const found = new Set(near.filter((seen) => seen !== undefined).map((seen) => sides.get(seen)!));
    return found.size === 1 && new Set(sides.values()).size === 2 ? [...found][0] : NaN;
  };
}

/** `source` is the file of ranges, or the log itself. Undefined if the log has none. */
export async function readRanges(source: Table, logTable: Table, log: FlipLog): Promise<Ranges | undefined> {
  const isLog = source === logTable;
  const names = COLUMNS.map((usual) => findColumn(source, role('ranges', 'the acceptable values', usual)));
  if (names.slice(0, 3).every((name) => name === undefined)) {
    if (isLog) return undefined;
    throw new InputError(
      'missing-role',
      `${source.name} has no column "allowed", "min" or "max". Add the acceptable values.`,
    );
  }
  const keyOf = (each: typeof CASE, inLog: string) =>
    isLog || source.columns.includes(inLog) ? inLog : requireColumn(source, each);
  const keys = [keyOf(CASE, log.roles.case), log.roles.action && keyOf(ACTION, log.roles.action)];
  const { rows } = await source.read({ text: [...keys, ...names].filter((name): name is string => !!name) });
  const [cases, actions] = [
    await textColumn(source, keys[0]),
    await textColumn(source, keys[1], log.actions.levels[0]),
  ];
  const [caseOf, actionOf] = [
    cases.levels.map(nameFinder(log.cases.levels)),
    actions.levels.map(nameFinder(log.actions.levels)),
  ];
  const columns = await Promise.all(names.map((name) => textColumn(source, name)));
  const texts = columns.map(({ codes, levels }) => ({
    codes,
    levels: levels.map((text) => (isBlank(text) ? '' : text)),
  }));

  const ranges = log.actions.levels.map(() => Array<Range | undefined>(log.cases.levels.length).fill(undefined));
  const faults = noFaults();
  let [unmatched, provisional] = [0, 0];
  for (let row = 0; row < rows; row++) {
    const cells = texts.map((column) => cellOf(column, row));
    const [index, action, written] = [
      caseOf[cases.codes[row]],
      actionOf[actions.codes[row]],
      cells.slice(0, 3).join('\n'),
    ];
    if (written === '\n\n') continue;
    if (index === undefined || action === undefined || log.kinds[action] !== 'binary') {
      unmatched++;
    } else if (ranges[action][index]?.written !== written) {
      const range = ranges[action][index]
        ? 'an earlier row gives this case and action another range'
        : parseRange(cells, source.decimalMark);
      if (typeof range === 'string') addFault(faults, row, undefined, range);
      else ranges[action][index] = range;
      if (cells[3] === '') provisional++;
    }
  }
  await refuseFaults(
    source,
    faults,
    'bad-range',
    'Give each case and action one range: a set such as 2|3, or a min and a max.',
  );

  const raws = log.raw.levels.map((text) => rawOf(text, logTable.decimalMark));
  const unsure = new Set<string>();
  const byAction = ranges.map((own, action) => {
    const sideOf = own.some(Boolean) ? sideFinder(log, action, raws) : () => NaN;
    return own.map((range) => {
      const sides = range?.marks.map(sideOf);
      if (sides?.includes(NaN)) unsure.add(log.actions.levels[action]);
      return sides && { straddles: sides.includes(0) && sides.includes(1) };
    });
  });
  const accepted = new Uint8Array(log.values.length).map((_, row) => {
    const range = ranges[log.actions.codes[row]][log.cases.codes[row]];
    return Number(range !== undefined && holds(range, raws[log.raw.codes[row]]));
  });
  const findings = [
    provisional > 0 &&
      warning(
        'provisional-ranges',
        `Within-range flips are provisional: nobody is named as having adjudicated ${plural(provisional, 'range')}. Have an expert review them, and fill in adjudicated_by.`,
      ),
    unmatched > 0 &&
      info(
        'unused-ranges',
        `${plural(unmatched, 'row')} of ranges in ${source.name} matched no case and yes-or-no action of the log. Check the names, or give a score a cut with ${mention('cuts')}.`,
      ),
    unsure.size > 0 &&
      warning(
        'unknown-cut',
        `The log does not show which decision some acceptable values of ${listOf([...unsure].map(quoted))} lead to, so their ranges may straddle the cut unnoticed. Add the raw values with ${mention('raw')}, and the cut with ${mention('cuts')}.`,
      ),
  ];
  return { byAction, accepted, findings: findings.filter((finding) => finding !== false) };
}
