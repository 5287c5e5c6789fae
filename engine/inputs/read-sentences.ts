// A judge's scores for the sentences of documents, with labels that say which sentences are errors.
import type { Categorical } from '../core/columns.js';
import { mention } from '../core/mention.js';
import { InputError } from '../core/problem.js';
import { listOf, quoted } from '../core/words.js';
import { isMissing } from '../tables/cells.js';
import { addFault, levelFaults, noFaults, refuseFaults } from '../tables/faults.js';
import { renameLevels } from '../tables/levels.js';
import { canonical, shown, spellingKey } from '../tables/names.js';
import { readNumbers } from '../tables/numbers.js';
import type { RowRoles } from './predictions.js';
import { readRowFacts, type ResolvedFacts } from './roles/facts.js';
import { askFor, findColumn, requireColumn, role } from './roles/find.js';
import { openRows, type Rows } from './roles/rows.js';
import type { Inputs } from '../tables/table.js';

export interface SentenceRoles extends Omit<RowRoles, 'unit'> {
  doc?: string;
  label?: string;
  /** The label that marks an error. */
  errorValue?: string;
  support?: string;
  importance?: string;
  covered?: string;
}

/** A score is NaN where a sentence has none, and a whole column is missing where the file has none. */
export interface Sentences extends Pick<ResolvedFacts, 'groups' | 'parts' | 'findings'> {
  table: Rows;
  docs: Categorical;
  /** 1 for an error, 0 for none, and −1 where the label is blank. */
  errors: Int32Array;
  support?: Float64Array;
  importance?: Float64Array;
  covered?: Float64Array;
  roles: SentenceRoles;
}

const DOC = role('doc', 'the document', 'doc doc_id document document_id note_id summary_id note');
const ERROR = role(
  'label',
  'which sentences are errors',
  'error is_error hallucinated hallucination omitted omission label',
);
const SENTENCE = /^sent(ence)?(_?(id|text|index|idx|number))?$|^(kind|side|task|type)$/i;
const SCORES = [
  role('support', "the judge's support for a summary sentence", 'support support_score supported faithfulness'),
  role('importance', "a source sentence's importance", 'importance importance_score'),
  role('covered', 'how well the summary covers a source sentence', 'covered coverage coverage_score'),
];
export const SENTENCE_NEEDS = [SCORES.slice(0, 2), DOC, ERROR];
const [YES, NO] = [/^(1|true|yes|y)$/, /^(0|false|no|n)$/];

async function readErrors(table: Rows, label: string, errorValue: string | undefined): Promise<Int32Array> {
  const [{ codes, levels }] = (await table.read({ text: [label] })).text;
  const keys = levels.map(spellingKey);
  const marksError = (key: string) => (errorValue === undefined ? YES.test(key) : key === spellingKey(errorValue));
  const isBlank = (key: string) => isMissing(key) && (errorValue === undefined || key !== 'none');
  if (errorValue !== undefined && !keys.some(marksError)) {
    const message = `No row of ${quoted(label)} is ${quoted(errorValue)}. It holds ${listOf(levels.map(shown))}.`;
    throw new InputError('bad-label', message);
  }
  const complaints = keys.map((key, code) =>
    errorValue !== undefined || isBlank(key) || YES.test(key) || NO.test(key)
      ? undefined
      : `${shown(levels[code])} is not a yes or a no`,
  );
  await refuseFaults(
    table,
    levelFaults(codes, complaints, label),
    'bad-label',
    `Mark errors 1 and the rest 0, or name the mark with ${mention('errorValue')}.`,
  );
  const errorOf = keys.map((key) => (marksError(key) ? 1 : isBlank(key) ? -1 : 0));
  return codes.map((code) => errorOf[code]);
}

async function readDocs(table: Rows, doc: string): Promise<Categorical> {
  const [cells] = (await table.read({ text: [doc] })).text;
  const complaints = cells.levels.map((level) => (level === '' ? 'the document is blank' : undefined));
  await refuseFaults(
    table,
    levelFaults(cells.codes, complaints, doc),
    'bad-document',
    'Name the document in every row.',
  );
  const names = cells.levels.map(canonical);
  return renameLevels(cells, names, [...new Set(names)]);
}

/** Refuses a document whose rows differ in `values`. */
async function requireOneEach(
  table: Rows,
  docs: Categorical,
  values: ArrayLike<number>,
  column: string | undefined,
  what: string,
) {
  const first = new Int32Array(docs.levels.length).fill(-1);
  const faults = noFaults();
  docs.codes.forEach((doc, row) => {
    if (first[doc] < 0) first[doc] = values[row];
    else if (first[doc] !== values[row])
      addFault(faults, row, column, `the document ${shown(docs.levels[doc])} is also in another ${what}`);
  });
  await refuseFaults(
    table,
    faults,
    'split-document',
    `All rows of a document must be in one ${what}, and different documents need different names.`,
  );
}

async function readScoreColumns(table: Rows, columns: (string | undefined)[]) {
  const named = columns.filter((column) => column !== undefined);
  const numbers = await readNumbers(table, named, named);
  const [support, importance, covered] = columns.map((column) => (column ? numbers[named.indexOf(column)] : undefined));
  const faults = noFaults();
  for (let row = 0; row < numbers[0].length; row++) {
    numbers.forEach((values, k) => {
      if (values[row] < 0 || values[row] > 1) addFault(faults, row, named[k], `${values[row]} is not between 0 and 1`);
    });
    const [summary, source] = [support, importance].map((values) => values !== undefined && !Number.isNaN(values[row]));
    if (summary === source)
      addFault(faults, row, undefined, `the sentence has ${summary ? 'both a support and an importance' : 'no score'}`);
    else if (source && covered && Number.isNaN(covered[row]))
      addFault(faults, row, columns[2], 'the value is empty or NaN');
  }
  const remedy =
    'Give a summary sentence a support, and a source sentence an importance and a covered score, each from 0 to 1.';
  await refuseFaults(table, faults, 'bad-score', remedy);
  return { support, importance, covered };
}

export async function readSentences(inputs: Inputs, given: SentenceRoles): Promise<Sentences> {
  const table = await openRows(inputs, given);
  const found = SCORES.map((one) => findColumn(table, one, given[one.option as 'support'], given.group));
  if (!found[0] && !found[1]) throw askFor(table, SCORES[0]);
  const columns = [found[0], found[1], found[1] && found[2]];
  const doc = requireColumn(table, DOC, given.doc, columns);
  const label = requireColumn(table, ERROR, given.label, [...columns, doc]);
  const numbers = columns.filter((column) => column !== undefined);
  const taken = table.columns.filter((column) => SENTENCE.test(column));
  const { groups, parts, findings, roles } = await readRowFacts(
    table,
    { ...given, unit: '' },
    { text: [doc, label], numbers, taken },
  );
  const docs = await readDocs(table, doc);
  await requireOneEach(table, docs, groups.codes, roles.group?.[0], 'group');
  if (parts) await requireOneEach(table, docs, parts, roles.split || undefined, 'part of the split');
  const [support = '', importance = '', covered = ''] = columns;
  return {
    ...{ table, docs, groups, parts, findings },
    ...(await readScoreColumns(table, columns)),
    errors: await readErrors(table, label, given.errorValue),
    roles: { ...roles, ...{ unit: undefined }, doc, label, support, importance, covered },
  };
}
