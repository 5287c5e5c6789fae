// How two reports were made differently, and what that means for comparing them.
import { type Finding, info, warning } from '../core/finding.js';
import { listOf, plural } from '../core/words.js';
import { optionText } from './format.js';
import { alike } from './pairs.js';
import { own, type Report, type ReportInput, type ReportTable } from './report.js';
import { textColumn } from './review.js';

interface SetupChange {
  kind: 'input' | 'option';
  name: string;
  before: string;
  after: string;
}

const ABSENT = '–';
const inputText = (input?: ReportInput) =>
  input ? `${input.path ?? 'unsaved data'}, ${plural(input.rows, 'row')}, ${input.sha256.slice(0, 8)}` : ABSENT;

const inputsByName = ({ inputs }: Report) =>
  new Map(inputs.map((input, i) => [input.option ?? (i === 0 ? 'data' : `data ${i + 1}`), input]));

/** A file counts as changed by its content, since a report that has moved names the same file differently. */
export function setupChanges(before: Report, after: Report): SetupChange[] {
  const [old, fresh] = [before, after].map(inputsByName);
  const files = new Set([...fresh.keys(), ...old.keys()]);
  const inputs = [...files].flatMap((name): SetupChange[] => {
    const [was, is] = [old.get(name), fresh.get(name)];
    return was?.sha256 === is?.sha256 ? [] : [{ kind: 'input', name, before: inputText(was), after: inputText(is) }];
  });
  // An option that one release lacks, and that the other records as none, is no change.
  const settings = ({ options }: Report, name: string) => (own(options, name) === '' ? undefined : own(options, name));
  const options = Object.keys({ ...after.options, ...before.options })
    .sort()
    .flatMap((name): SetupChange[] => {
      const values = [before, after].map((report) => settings(report, name));
      if (files.has(name) || alike(values[0], values[1])) return [];
      const [was, is] = values.map((value) => (value === undefined ? ABSENT : optionText(value)));
      return [{ kind: 'option', name, before: was, after: is }];
    });
  return [...inputs, ...options];
}

export const setupTable = (changes: SetupChange[]): ReportTable => ({
  title: 'Changed inputs and options',
  keys: ['kind', 'name'],
  columns: {
    kind: textColumn('Kind', 'An input file or an option.'),
    name: textColumn('Name', 'Which one. A file is shown with its rows and the start of its SHA-256.'),
    before: textColumn('Before', 'In the older report.'),
    after: textColumn('After', 'In the newer report.'),
  },
  rows: changes.map((change) => ({ ...change })),
});

export function setupSentence(changes: SetupChange[]): string {
  const options = changes.filter(({ kind }) => kind === 'option').map(({ name }) => name);
  const data = changes.length > options.length ? 'The data changed' : 'The data are the same';
  if (options.length === 0) return `${data}, and the options ${changes.length > 0 ? 'did not' : 'are too'}.`;
  return `${data}; ${options.length > 1 ? 'the options' : 'the option'} ${listOf(options)} changed.`;
}

/** With the same data and options, another seed changes nothing but the luck of the draw. */
export const onlyReseeded = (changes: SetupChange[]): boolean =>
  changes.length === 1 && changes[0].kind === 'option' && changes[0].name === 'seed';

const INDEPENDENCE = info(
  'assumption',
  'A report holds no rows, so the two are compared as if their rows were independent. Where they share rows this is ' +
    'cautious: a change beyond noise stands, but one within noise may still be real.',
);
const UNEXPLAINED = warning(
  'unexplained-change',
  'The same data and options gave different figures: a report was edited, or made by another release. Verify each.',
);
const NO_LUCK = info(
  'no-luck',
  'A report of release 0.1.0 does not give the luck of calibration, so it is allowed for roughly. Run its analysis again.',
);
const CONFOUNDED = warning(
  'confounded',
  'Both the data and the options changed, so the figures cannot tell which of them made a difference.',
);
const RESEEDED = info('reseeded', 'Only the seed changed, so every difference is noise.');

/** What a reader must know about a comparison in which figures moved. */
export function setupFindings(changes: SetupChange[], reports: Report[]): Finding[] {
  if (changes.length === 0) return [UNEXPLAINED, INDEPENDENCE];
  if (onlyReseeded(changes)) return [RESEEDED];
  return [
    ...(new Set(changes.map(({ kind }) => kind)).size > 1 ? [CONFOUNDED] : []),
    ...(reports.some(({ release, calibration }) => calibration && !release) ? [NO_LUCK] : []),
    INDEPENDENCE,
  ];
}
