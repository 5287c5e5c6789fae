// Several files of predictions as models of the same cases, row for row.
import { type Matrix, NO_LABEL, Part } from '../../core/columns.js';
import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { count, plural, quoted } from '../../core/words.js';
import { type ReadPredictions, readPredictions } from '../../inputs/read-predictions.js';
import { isIdentifier, isRowNumber, profileOf } from '../../inputs/roles/kinds.js';
import { pick, range, scatter } from '../../stats/arrays.js';
import { LevelCoder } from '../../tables/levels.js';
import type { Table } from '../../tables/table.js';
import type { RunInputs } from '../analysis.js';
import type { CompareOptions } from './options.js';

export interface Model {
  name: string;
  /** In the first model's order of rows, and with its groups and people. */
  predictions: ReadPredictions;
}

/** A file's name up to its first full stop. Files that would share one get their folders, and then their endings. */
export function modelNames(paths: string[]): string[] {
  const forms = paths.map((path, i) => {
    const [file, ...folders] = path.split(/[\\/]/).reverse();
    const stem = file.split('.')[0] || file;
    const withFolders = (depth: number) => [...folders.slice(0, depth).reverse(), stem].join('/');
    return [stem, withFolders(1), file, withFolders(2), withFolders(3), `${stem} ${i + 1}`];
  });
  return forms.map((own) => own.find((form, k) => forms.every((other) => other === own || other[k] !== form))!);
}

/** The columns that every table has, and that name each of the first rows. A mere row number comes last. */
function likelyKeys(tables: Table[]): string[] {
  const [first] = tables;
  return first.columns
    .filter((column) => isIdentifier(column) && tables.every(({ columns }) => columns.includes(column)))
    .filter((column) => profileOf(first, column).distinct === first.sample.length)
    .sort((a, b) => Number(isRowNumber(a)) - Number(isRowNumber(b)));
}

/** The first of those that names each row of each file. */
async function findKey(files: ReadPredictions[]): Promise<string | undefined> {
  for (const column of likelyKeys(files.map(({ table }) => table))) {
    const keys = await keysOf(files, column);
    if (keys.every(({ codes, levels }) => levels.length === codes.length && !levels.includes(''))) return column;
  }
}

const keysOf = (files: ReadPredictions[], key: string) =>
  Promise.all(files.map(async ({ table }) => (await table.read({ text: [key] })).text[0]));

const unmatched = (text: string) => new InputError('different-cases', text);

/** For each file, the row that holds each of the first file's cases. */
async function matchRows(files: ReadPredictions[], names: string[], key?: string): Promise<Int32Array[]> {
  const rows = files[0].labels.length;
  if (key === undefined) {
    const other = files.findIndex(({ labels }) => labels.length !== rows);
    if (other < 0) return files.map(() => range(rows));
    const found = `${names[0]} has ${plural(rows, 'row')} and ${names[other]} has ${count(files[other].labels.length)}`;
    throw unmatched(`${found}. Models are compared on the same cases. For other cases, audit each and use diff.`);
  }
  const lacking = files.findIndex(({ table }) => !table.columns.includes(key));
  if (lacking >= 0) throw unmatched(`${names[lacking]} has no column ${quoted(key)}.`);
  const keys = await keysOf(files, key);
  const repeating = keys.findIndex(({ codes, levels }) => levels.length < codes.length);
  if (repeating >= 0) {
    const remedy = `Name a column that differs in every row, or add ${mention('key', '')} to match by order.`;
    throw unmatched(`${quoted(key)} repeats in ${names[repeating]}. ${remedy}`);
  }
  // The first file's cases are coded first, so a case's code is its row there.
  const cases = new LevelCoder();
  return keys.map(({ codes, levels }, m) => {
    const own = new Int32Array(codes.length);
    cases.codeAll(codes, levels, own);
    const places = scatter(range(own.length), own, new Int32Array(cases.levels.length).fill(-1));
    const refuse = (absent: string[], from: number, to: number) => {
      if (absent.length === 0) return;
      const found = `${names[to]} lacks ${plural(absent.length, 'case')} of ${names[from]}, such as ${key} = ${quoted(absent[0])}`;
      throw unmatched(`${found}. Keep the same cases in both, or add ${mention('key', '')} to match by order.`);
    };
    refuse(
      cases.levels.filter((_, code) => places[code] < 0),
      0,
      m,
    );
    refuse(cases.levels.slice(rows), m, 0);
    return places;
  });
}

const FACTS = {
  label: ({ labels, classes }: ReadPredictions, row: number) => (labels[row] === NO_LABEL ? '' : classes[labels[row]]),
  group: ({ groups }: ReadPredictions, row: number) => groups.levels[groups.codes[row]],
};

async function refuseDisagreement([first, other]: ReadPredictions[], names: string[], rows: Int32Array, key?: string) {
  for (const [fact, of] of Object.entries(FACTS)) {
    const differing = range(rows.length).filter((row) => of(first, row) !== of(other, rows[row]));
    if (differing.length === 0) continue;
    const [row] = differing;
    const [was, is] = [of(first, row), of(other, rows[row])].map(quoted);
    const place = await other.table.place(rows[row], undefined, `the ${fact} is ${is} here, and ${was} in ${names[0]}`);
    const where = place.line ? `line ${count(place.line)}` : `row ${count(rows[row] + 1)}`;
    const remedy = key
      ? `Cases were matched by ${quoted(key)}: check that both files come from the same data.`
      : `Rows were matched by order: sort the files alike, or name their identifier with ${mention('key')}.`;
    const found = `${names[0]} and ${names[1]} disagree on the ${fact} of ${plural(differing.length, 'case')}`;
    throw new InputError('different-cases', `${found}, first at ${where} of ${place.file}: ${place.text}. ${remedy}`, {
      places: [place],
    });
  }
}

function reordered(matrix: Matrix, rows: Int32Array): Matrix {
  if (rows.every((row, i) => row === i)) return matrix;
  const { values, columns } = matrix;
  const copy = values.slice();
  rows.forEach((row, i) => copy.set(values.subarray(row * columns, (row + 1) * columns), i * columns));
  return { ...matrix, values: copy };
}

export async function readModels(inputs: RunInputs, given: CompareOptions) {
  const opened = await inputs.all();
  if (opened.length < 2) throw new InputError('no-input', 'A comparison needs the predictions of two models or more.');
  const names = modelNames(opened.map(({ path, table }) => path ?? table.name));
  const alsoRead = given.key ?? likelyKeys(opened.map(({ table }) => table)).at(0);
  const files: ReadPredictions[] = [];
  for (const { table } of opened) {
    const { group, bands, banded } = files.at(0)?.roles ?? given;
    files.push(
      await readPredictions({ ...inputs, main: () => Promise.resolve(table) }, { ...given, group, bands, banded }, [], {
        weight: true,
        alsoRead,
      }),
    );
  }
  const key = given.key === undefined ? await findKey(files) : given.key || undefined;
  const rows = await matchRows(files, names, key);
  const [first] = files;
  for (let m = 1; m < files.length; m++)
    await refuseDisagreement([first, files[m]], [names[0], names[m]], rows[m], key);

  // A row that any model was trained on tests none.
  const isTrainedOn = (row: number) => files.some(({ parts }, m) => parts?.[rows[m][row]] === Part.unused);
  const parts = files.some((file) => file.parts)
    ? Uint8Array.from(rows[0], (row) => (isTrainedOn(row) ? Part.unused : Part.test))
    : undefined;
  const models = files.map(({ classes, classOrder, probabilities, labels }, m): Model => ({
    name: names[m],
    predictions: {
      ...first,
      parts,
      classes,
      classOrder,
      probabilities: reordered(probabilities, rows[m]),
      labels: pick(labels, rows[m]),
    },
  }));

  const everywhere = (text: string) => files.every(({ findings }) => findings.some((other) => other.text === text));
  const findings: Finding[] = [
    info('matched', `The ${plural(rows[0].length, 'case')} were matched by ${key ? quoted(key) : 'their order'}.`),
    ...files.flatMap((file, m) =>
      file.findings
        .filter(
          ({ code, text }) => !['random-split', 'unit-in-both-parts'].includes(code) && (m === 0 || !everywhere(text)),
        )
        .map((finding) => (everywhere(finding.text) ? finding : { ...finding, text: `${names[m]}: ${finding.text}` })),
    ),
  ];
  // A role that differs between the files, such as a prefix, is inferred again on a rerun.
  const isCommon = ([role, value]: [string, unknown]) =>
    files.every(({ roles }) => JSON.stringify(roles[role as keyof typeof roles]) === JSON.stringify(value));
  const roles = { ...Object.fromEntries(Object.entries(first.roles).filter(isCommon)), key: key ?? '' };
  return { models, findings, roles };
}
