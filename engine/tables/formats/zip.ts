// An .npz file and a spreadsheet are both zip archives.
import { unzipSync, zipSync } from 'fflate';
import { InputError } from '../../core/problem.js';
import type { Bytes } from '../bytes.js';
import type { ColumnSource } from './columnar.js';

/** The most probabilities, as 64-bit numbers. */
const LARGEST_NPZ = 4e9;
/** A sheet is one XML document, and Node's longest string is a little longer. */
const LARGEST_WORKBOOK = 500 * 2 ** 20;

export async function openZip(source: Bytes): Promise<ColumnSource> {
  const file = source.slice(0, source.size);
  const paths: string[] = [];
  let size = 0;
  unzipSync(file, {
    filter({ name, originalSize }) {
      paths.push(name);
      size += originalSize;
      return false;
    },
  });
  const refuse = (code: string, what: string) => new InputError(code, `${source.name} ${what}`);
  if (paths.every((path) => path.endsWith('.npy'))) {
    if (size > LARGEST_NPZ)
      throw refuse('limit-matrix', 'unpacks to over 4 GB, the limit. Use a random sample of the rows.');
    const arrays = Object.entries(unzipSync(file)).map(([path, { buffer }]) => [path, Buffer.from(buffer)] as const);
    return (await import('./numpy.js')).openNpz(source.name, new Map(arrays));
  }
  if (paths.some((path) => path.endsWith('data.pkl'))) {
    throw refuse('pickled-array', 'is a pickle, which can run code when read. Save the values with numpy.save.');
  }
  if (!paths.some((path) => path.startsWith('xl/') || path === 'content.xml')) {
    throw refuse('unknown-format', 'is a zip archive. Unpack it, and name the table inside.');
  }
  if (size > LARGEST_WORKBOOK)
    throw refuse('limit-workbook', 'unpacks to over 500 MB, the limit for a workbook. Save it as CSV.');
  // Handed over uncompressed, because the workbook library's own inflater can loop for ever on a damaged file.
  return (await import('./workbook.js')).openWorkbook(source.name, zipSync(unzipSync(file), { level: 0 }));
}
