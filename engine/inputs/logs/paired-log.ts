// The log that the study `metric-fair` writes and `paired` reads: a row for each option of each question of each call.
import type { Finding } from '../../core/finding.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { isMissing, parseNumber } from '../../tables/cells.js';
import { addFault, levelFaults, noFaults, refuseFaults } from '../../tables/faults.js';
import { canonical, shown } from '../../tables/names.js';
import type { Table } from '../../tables/table.js';
import { findColumn, role } from '../roles/find.js';
import { tidyLevels } from '../roles/groups.js';
import { cellOf, keyColumn, textColumn } from '../roles/key-columns.js';
import { readRunNotes } from './run-notes.js';

/** `swapped` is `paired` with the two questions in the other order. */
export const ARMS = ['single', 'paired', 'random', 'swapped'] as const;
export type Arm = (typeof ARMS)[number];

const NEEDED_COLUMNS = ['arm', 'repeat', 'pair', 'id', 'option', 'score', 'chosen'] as const;

/** `match` is the partner's closest option. `correct` says whether this option is the right one. */
export const LOG_COLUMNS = [
  'model',
  ...NEEDED_COLUMNS,
  ...(['correct', 'group', 'distance', 'match', 'match_distance', 'status', 'calls', 'tokens'] as const),
] as const;

export const PAIRED_NEEDS = NEEDED_COLUMNS.map((name) => role(name, name, name));

export type LogColumn = (typeof LOG_COLUMNS)[number];

interface Item {
  id: string;
  group: string;
  options: string[];
  /** The right option's place, or −1. */
  right: number;
}

/** What one call said of one question. Options are counted by their place in the item. */
export interface ScoredReply {
  item: number;
  /** NaN where there is none. */
  scores: number[];
  /** −1 if the reply was refused or invalid. */
  chosen: number;
  matches: { option: number; other: string; distance: number }[];
}

export interface PairedCall {
  arm: Arm;
  repeat: number;
  pair: string;
  replies: ScoredReply[];
  distance: number;
  refused: boolean;
  /** With any retry. */
  attempts: number;
  tokens: number;
}

export interface PairedLog {
  models: string[];
  items: Item[];
  calls: PairedCall[];
  repeats: number;
  findings: Finding[];
}

const MOST_PLACES = 5_000_000;

function findColumns(table: Table): (name: LogColumn) => string | undefined {
  const found = new Map(LOG_COLUMNS.map((name) => [name, findColumn(table, role(name, name, name))]));
  const missing = NEEDED_COLUMNS.filter((name) => !found.get(name));
  if (missing.length === 0) return (name) => found.get(name);
  const remedy = 'This analysis reads the log that the study metric-fair writes.';
  throw new InputError('not-a-log', `${table.name} has no column ${listOf(missing.map(quoted), 7)}. ${remedy}`);
}

/** A column of numbers up to `most`, or of true and false. NaN where it is blank. */
async function figures(table: Table, column: string | undefined, most = 1): Promise<(row: number) => number> {
  const { codes, levels } = await textColumn(table, column);
  const values = levels.map(
    (text) => parseNumber(text, table.decimalMark) ?? ['false', 'true'].indexOf(canonical(text)),
  );
  const range = most === 1 ? 'from 0 to 1' : 'from 0 up';
  const complaints = values.map((value, code) =>
    value < 0 || value > most ? `${shown(levels[code])} is not a number ${range}` : undefined,
  );
  await refuseFaults(
    table,
    levelFaults(codes, complaints, column ?? ''),
    'bad-number',
    'Correct it, or leave the cell empty.',
  );
  return (row) => values[codes[row]];
}

export async function readCalls(table: Table): Promise<PairedLog> {
  const column = findColumns(table);
  const { rows } = await table.read({ text: LOG_COLUMNS.flatMap((name) => column(name) ?? []) });
  const key = (name: LogColumn) => keyColumn(table, column(name), '', true);
  const [model, arm, repeat, id, option] = [
    await key('model'),
    await key('arm'),
    await key('repeat'),
    await key('id'),
    await key('option'),
  ];
  const [pair, group, match, status] = await Promise.all(
    (['pair', 'group', 'match', 'status'] as const).map((name) => textColumn(table, column(name))),
  );
  const [score, chosen, correct, distance, matchDistance] = await Promise.all(
    (['score', 'chosen', 'correct', 'distance', 'match_distance'] as const).map((name) => figures(table, column(name))),
  );
  const [attempts, tokens] = [
    await figures(table, column('calls'), Infinity),
    await figures(table, column('tokens'), Infinity),
  ];
  if (model.levels.length > 1)
    throw new InputError(
      'several-models',
      `${table.name} holds the answers of ${listOf(model.levels.map(quoted))}. Give each model a log of its own.`,
    );
  if (id.levels.length * repeat.levels.length > MOST_PLACES)
    throw new InputError(
      'limit-log',
      `${table.name} has too many questions times repeats. Number the repeats 1, 2, 3 for every question.`,
    );
  const unknown = arm.levels.map((name) => (ARMS.includes(name as Arm) ? undefined : `${shown(name)} is no arm`));
  await refuseFaults(
    table,
    levelFaults(arm.codes, unknown, column('arm')!),
    'unknown-arm',
    `The arms are ${listOf(ARMS)}.`,
  );

  const { groups, findings } = tidyLevels(group, column('group') ?? '');
  const items = id.levels.map((name): Item => ({ id: name, group: '', options: [], right: -1 }));
  const calls = new Map<string, PairedCall>();
  const faults = noFaults();
  for (let row = 0; row < rows; row++) {
    const [item, name, armName] = [items[id.codes[row]], cellOf(option, row), cellOf(arm, row) as Arm];
    if (!item.options.includes(name)) item.options.push(name);
    const place = item.options.indexOf(name);
    if (correct(row) === 1 && ![-1, place].includes(item.right))
      addFault(faults, row, column('correct'), 'the question has another right option too');
    if (correct(row) === 1) item.right = place;
    item.group = cellOf(groups, row);

    const pairName = armName === 'single' ? item.id : canonical(cellOf(pair, row));
    const callKey = `${armName} ${repeat.codes[row]} ${pairName}`;
    if (!calls.has(callKey)) {
      const cost = { attempts: attempts(row) || 1, tokens: tokens(row), refused: cellOf(status, row) === 'refused' };
      calls.set(callKey, {
        arm: armName,
        repeat: repeat.codes[row],
        pair: pairName,
        replies: [],
        distance: distance(row),
        ...cost,
      });
    }
    const { replies } = calls.get(callKey)!;
    let reply = replies.find((each) => each.item === id.codes[row]);
    if (!reply && replies.length === 2) {
      addFault(faults, row, column('pair'), 'the pair already has two other questions');
      continue;
    }
    if (!reply) replies.push((reply = { item: id.codes[row], scores: [], chosen: -1, matches: [] }));
    if (place in reply.scores)
      addFault(faults, row, column('option'), 'an earlier row has this option of this call too');
    if (chosen(row) === 1 && reply.chosen >= 0)
      addFault(faults, row, column('chosen'), 'another option was chosen too');
    reply.scores[place] = score(row);
    if (chosen(row) === 1) reply.chosen = place;
    const other = cellOf(match, row);
    if (!isMissing(other) && matchDistance(row) >= 0)
      reply.matches.push({ option: place, other: canonical(other), distance: matchDistance(row) });
  }
  await refuseFaults(table, faults, 'bad-log', 'A call has one row for each option of its one or two questions.');
  const absent = ['single', 'paired'].find((name) => !arm.levels.includes(name));
  if (absent)
    throw new InputError(
      'missing-arm',
      `${table.name} has no rows of the arm ${quoted(absent)}, so there is nothing to compare.`,
    );
  return {
    models: model.levels,
    items,
    calls: [...calls.values()],
    repeats: repeat.levels.length,
    findings: [...(await readRunNotes(table)), ...findings],
  };
}
