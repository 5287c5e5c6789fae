import { readFile, stat } from 'node:fs/promises';
import { InputError } from '../../core/problem.js';
import { refuseOversized } from '../../report/size.js';

/** Windows PowerShell's `>` writes UTF-16, with a byte-order mark. */
export const decodeText = (bytes: Uint8Array): string =>
  new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8').decode(bytes);

/** The text of a report or a policy. */
export async function readText(path: string, name = path): Promise<string> {
  const file = await stat(path).catch(() => undefined);
  if (!file) throw new InputError('no-file', `There is no file ${name}. Check its name and folder.`);
  if (!file.isFile() && !file.isFIFO()) throw new InputError('no-file', `${name} is not a file.`);
  refuseOversized(file.size, name);
  return decodeText(await readFile(path));
}
