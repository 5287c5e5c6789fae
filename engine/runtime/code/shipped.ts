// One method of a saved report, as all that exported code needs to know.
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Finding } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted, targetOf } from '../../core/words.js';
import { cautions } from '../../analyses/shared/advice/cautions.js';
import { calibrationOf, methodNamed, methodNames, takesDraw } from '../../analyses/shared/calibration.js';
import { chooseMethod } from '../../analyses/shared/prediction.js';
import { type Calibration, type Fitted, type SetCalibration, usesGroup } from '../../conformal/apply/calibration.js';
import type { Report } from '../../report/report.js';
import type { Outcome } from '../outcome.js';
import { version } from '../../../package.json';

const MAKER = 'Written by Fairset';

export interface Shipped<Kind extends Calibration = Calibration> {
  /** It holds this method alone, and the names of groups only if the method needs them. */
  calibration: Kind;
  method: string;
  rule: Fitted;
  needsKey: boolean;
  warnings: Finding[];
  /** Where it came from and what it promises, a paragraph each. */
  about: string[];
}

/** The first release recorded a prefix or one column, and a finding that tells which. */
function releasedCells({ classes, columns }: SetCalibration, { findings }: Report): SetCalibration['scoreCells'] {
  const named = columns.probabilities ?? columns.logits ?? '';
  if (findings.some(({ code }) => code === 'positive-class'))
    return classes.map((name) => (name === columns.classes?.[1] ? { column: named } : null));
  return /[\p{L}\p{N}]$/u.test(named) ? undefined : classes.map((name) => ({ column: named + name }));
}

function exportableMethod(report: Report, calibration: Calibration, given: string | undefined): string {
  const names = methodNames(calibration);
  const method = chooseMethod({ report, options: { method: given } }, names);
  const standsAlone = (name: string) => !methodNamed(calibration.kind, name).ruleFor;
  if (standsAlone(method)) return method;
  const others = names.filter(standsAlone);
  const remedy = others.length > 0 ? `, or choose one of ${listOf(others, 20)} with ${mention('method')}` : '';
  throw new InputError(
    'not-exportable',
    `${method} compares each new row with the calibration rows, so it cannot stand alone as code. Use predict${remedy}.`,
  );
}

export function ship({ report, name = 'the report' }: Outcome & { name?: string }, given?: string): Shipped {
  if (report.analysis === 'defer') {
    const reason = 'Whether a case is deferred depends on its whole batch, so no code for one row can decide it';
    throw new InputError('not-exportable', `${reason}. Use predict.`);
  }
  const whole = calibrationOf(report);
  const method = exportableMethod(report, whole, given);
  const rule = { ...whole.methods[method], clusters: undefined, level: undefined };
  const calibration = { ...whole, methods: { [method]: rule }, ...(!usesGroup(rule) && { groups: [] }) };
  if (calibration.kind === 'sets') calibration.scoreCells ??= releasedCells(calibration, report);

  const named = methodNamed(whole.kind, method);
  // The report's own words have what the calibration lacks, such as the guard.
  const promise =
    report.guarantees?.find((own) => own.method === method)?.text ?? named.guarantee(targetOf(whole.alpha));
  const [input] = report.inputs;
  const score = whole.kind === 'sets' ? `, with the ${whole.score.name} score` : '';
  const endless = whole.kind === 'sets' ? 'every label' : 'an infinite interval';
  const columns = listOf(whole.groupBy.map(({ column }) => quoted(column)));
  const warnings = cautions(report, whole, method);
  const about = [
    `${MAKER} ${version} from ${basename(name)}, an audit of ${input?.path ? basename(input.path) : 'data in memory'} (SHA-256 ${input?.sha256.slice(0, 16)}).`,
    `Method: ${method}${score}, at alpha = ${whole.alpha}.`,
    `Promise: ${promise} New rows must be like the calibration rows, and from the same model.`,
    ...warnings.map(({ text }) => `Warning: ${text}`),
    usesGroup(rule) &&
      columns &&
      `It needs each row's group, by ${columns}. A group that calibration did not see gets ${named.unseenGroup ?? endless}.`,
  ];
  const needsKey = takesDraw(whole, method);
  return { calibration, method, rule, needsKey, warnings, about: about.filter((line): line is string => !!line) };
}

/** Code replaces only what an export wrote: any other file may be someone's own program. */
export async function checkIsExported(path: string): Promise<void> {
  const text = await readFile(path, 'utf8').catch(() => '');
  if (text.trim() === '' || text.includes(MAKER)) return;
  const message = `${path} is not code that Fairset exported, so it was not overwritten. Choose another name, or delete it first.`;
  throw new InputError('not-replaceable', message);
}

/** Code that the build has put beside this. */
export const template = (name: string): Promise<string> =>
  readFile(join(import.meta.dirname, 'templates', name), 'utf8');

const escaped = (letter: string) => `\\u{${letter.codePointAt(0)!.toString(16)}}`;

/** Paragraphs as line comments. Whatever could end a line or join two, or be expanded by a database, is spelt out. */
export const comments = (mark: string, paragraphs: string[]): string =>
  paragraphs
    .flatMap((text) => text.replace(/[\p{C}\p{Zl}\p{Zp}\\]|\$(?=\{)/gu, escaped).match(/\S.{0,112}(?= |$)|\S+/g) ?? '')
    .map((line) => `${mark} ${line}`.trimEnd())
    .join('\n');

/** JSON in ASCII, with each list of plain values on one line. It is also JavaScript, and Python but for its constants. */
export function literal(value: unknown, constants: Record<string, string> = {}, indent = ''): string {
  if (typeof value === 'string')
    return JSON.stringify(value).replace(/[^ -~]/gu, (letter) => {
      const code = letter.codePointAt(0)!;
      return code > 0xffff ? letter : `\\u${code.toString(16).padStart(4, '0')}`;
    });
  if (typeof value !== 'object' || value === null) return constants[String(value)] ?? String(value);
  const inner = `${indent}    `;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const isList = Array.isArray(value);
  const items = entries.map(([key, item]) => (isList ? '' : `${literal(key)}: `) + literal(item, constants, inner));
  const [open, close] = isList ? '[]' : '{}';
  const flat = `${open}${items.join(', ')}${close}`;
  return flat.length + inner.length < 100 ? flat : `${open}\n${inner}${items.join(`,\n${inner}`)},\n${indent}${close}`;
}
