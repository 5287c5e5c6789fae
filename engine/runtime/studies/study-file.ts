import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { decodeText } from '../../report/file.js';

const LARGEST = 20 * 2 ** 20;
/** Names that people try for what only the user may choose. */
const USERS_OWN = /^(model|provider|server|(base|api)[-_]?url|(api[-_]?)?key|log|journal|workspace|yes)$/i;

export const isStudyFile = (path: string): boolean => /\.jsonc?$/i.test(path);

/** The options in a study file. `study` is the kind that is about to run. */
export async function readStudyFile(path: string, study: string): Promise<Record<string, unknown>> {
  const name = basename(path);
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw new InputError('no-file', `There is no file ${path}. Check its name and folder.`);
  if (file.size > LARGEST) throw new InputError('too-large', `${name} is over 20 MB, the limit for a study file.`);
  const text = decodeText(await readFile(path));
  const errors: ParseError[] = [];
  const content: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const fault = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new InputError('bad-study', `${name}, line ${line}, is not JSON: ${fault}.`, {
      places: [{ file: name, line, text: fault }],
    });
  }
  if (typeof content !== 'object' || content === null || Array.isArray(content)) {
    throw new InputError('bad-study', `${name} must hold an object of options, such as {"data": "wages.csv"}.`);
  }
  const { study: kind = study, ...options } = content as Record<string, unknown>;
  delete options.$schema;
  if (kind !== study) {
    throw new InputError('bad-study', `${name} is a study for ${JSON.stringify(kind)}, so ${study} cannot run it.`);
  }
  const forbidden = Object.keys(options).filter((option) => USERS_OWN.test(option));
  if (forbidden.length > 0) {
    const rule = 'A study file cannot choose the model, its server or key, or where files are written';
    const remedy = 'give those on the command line, or with Fairset: Choose Model';
    throw new InputError('bad-study', `${name} sets ${listOf(forbidden.map(quoted))}. ${rule}: ${remedy}.`);
  }
  return options;
}
