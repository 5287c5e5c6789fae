// Compares each decision's answer with its label and its set, by name.
import type { Categorical } from '../../core/columns.js';
import type { Decisions, Total } from '../../core/decision-logs.js';
import { type Finding, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf } from '../../core/words.js';
import { isMissing } from '../../tables/cells.js';
import { canonical, nameFinder, shown, spellingKey } from '../../tables/names.js';
import { parseSet } from '../set-cell.js';

interface DecisionColumns {
  /** 0 in control, whose sets are ignored. */
  arm: Int32Array;
  /** Either may be missing where the log says itself which decisions were right. */
  label?: Categorical;
  answer?: Categorical;
  sets: Categorical;
  /** A model run has matched its answers to all the labels already, including those that no item here has. */
  matched: boolean;
}

const INVALID = -1;
const isNumber = (name: string) => /^\d+$/.test(name);
const examples = (names: string[]) => listOf(names.map(shown), 3);

/** Numbers the known labels, and after them any other name that it is asked for. */
function nameCoder(known: string[]) {
  const find = nameFinder(known);
  const others = new Map<string, number>();
  const code = (name: string): number => {
    const key = spellingKey(name);
    const found = find(name) ?? others.get(key);
    return found ?? others.set(key, known.length + others.size).get(key)!;
  };
  return { code, isKnown: (name: string) => find(name) !== undefined };
}

/** The name that each number in a set stands for: its place among `given`, or else the name that ends in it. */
function namesByNumber(file: string, numbers: string[], labels: string[], answers: string[], given?: string[]) {
  if (given) {
    const beyond = numbers.find((number) => Number(number) >= given.length);
    if (beyond === undefined) return new Map(given.entries());
    const found = `A set in ${file} holds the number ${beyond}, and ${mention('labels')} has ${given.length} names`;
    throw new InputError('bad-labels', `${found}. Give every label's name, starting with that of number 0.`);
  }
  const ending = (name: string) => Number(/\d+$/.exec(name)?.[0] ?? NaN);
  const endings = new Set(labels.map(ending));
  if (endings.has(NaN) || endings.size < labels.length) {
    const found = `The sets in ${file} hold numbers, and its labels are names such as ${examples(labels)}`;
    throw new InputError(
      'needs-labels',
      `${found}. Give the names in order, from number 0, as in ${mention('labels', ['cat', 'dog'])}.`,
    );
  }
  return new Map([...answers, ...labels].map((name) => [ending(name), name]));
}

function unmatchedLabels(names: string[]): Finding[] {
  const text = `No answer and no set names the true label ${examples(names)}, so every decision on those items is wrong. Check that all three columns spell it alike.`;
  return names.length > 0 ? [warning('unmatched-label', text)] : [];
}

export function scoreDecisions(file: string, columns: DecisionColumns, given?: string[]) {
  const rows = columns.arm.length;
  const blank = { codes: new Int32Array(rows), levels: [] };
  const { arm, label = blank, answer = blank, sets } = columns;
  const matched = columns.matched || !columns.label;
  const labels = [...new Set(label.levels.map(canonical))];
  const { code, isKnown } = nameCoder([...new Set([...labels, ...(given ?? []).map(canonical)])]);
  // "None" and "NA" may well be labels.
  const isBlank = (cell: string) => isMissing(cell) && !isKnown(cell);

  const isShown = new Uint8Array(sets.levels.length);
  for (let row = 0; row < rows; row++) if (arm[row] > 0) isShown[sets.codes[row]] = 1;
  const members = sets.levels.map((cell, level) => (isShown[level] && !isBlank(cell) ? parseSet(cell, isKnown) : []));
  const names = [...new Set(members.flat())];
  const holdsNumbers = given ? !labels.every((name) => isNumber(name) && !given.includes(name)) : !names.some(isKnown);
  const byNumber =
    labels.length > 0 && names.length > 0 && names.every(isNumber) && holdsNumbers
      ? namesByNumber(file, names, labels, answer.levels, given)
      : undefined;
  const codeOf = new Map(names.map((name) => [name, code(byNumber?.get(Number(name)) ?? name)]));
  const codes = members.map((set) => [...new Set(set.map((name) => codeOf.get(name)!))]);

  const labelCodes = label.levels.map(code);
  const inSets = new Set(codeOf.values());
  const isLabel = (name: string) => matched || isKnown(name) || inSets.has(code(name));
  const answerCodes = answer.levels.map((name) => (isBlank(name) || !isLabel(name) ? INVALID : code(name)));
  const valid = answer.levels.filter((name) => !isBlank(name));
  if (valid.length > 0 && !valid.some(isLabel)) {
    const found = `No answer in ${file} is a label: it has answers such as ${examples(valid)}, and labels such as ${examples(labels)}`;
    throw new InputError(
      'other-answers',
      `${found}. Write them alike, or choose columns with ${mention('answer')} and ${mention('label')}.`,
    );
  }

  const [correct, adopted, invalid, covered] = [0, 1, 2, 3].map(() => new Uint8Array(rows));
  const size = new Int32Array(rows);
  const hasSets: boolean[] = [];
  for (let row = 0; row < rows; row++) {
    const truth = labelCodes[label.codes[row]];
    const chosen = answerCodes[answer.codes[row]];
    correct[row] = +(chosen === truth);
    invalid[row] = +(chosen === INVALID);
    if (arm[row] === 0) continue;
    const set = codes[sets.codes[row]];
    if (set.length > 0) hasSets[arm[row]] = true;
    adopted[row] = +set.includes(chosen);
    covered[row] = +set.includes(truth);
    size[row] = set.length;
  }
  const seen = new Set([...answerCodes, ...codeOf.values()]);
  const scored: Pick<Decisions, Total> = { correct, adopted, invalid, covered, size };
  return {
    scored,
    hasSets,
    findings: unmatchedLabels(columns.answer ? labels.filter((name) => !seen.has(code(name))) : []),
  };
}
