// An .npz file and a spreadsheet are both zip archives.
import { fromBufferPromise } from 'yauzl';
import { InputError } from '../../core/problem.js';
import type { Bytes } from '../bytes.js';
import { checkLimit } from '../limits.js';
import type { ColumnSource } from './columnar.js';
import type { Entry } from './numpy.js';

/** The library stops an entry that unpacks to more than it said it would. */
async function entriesOf(file: Buffer): Promise<(Entry & { size: number })[]> {
  const archive = await fromBufferPromise(file);
  const entries = [];
  for await (const entry of archive.eachEntry()) {
    const size = entry.uncompressedSize;
    async function unpack(length = size) {
      const bytes = Buffer.allocUnsafeSlow(Math.min(length, size));
      let at = 0;
      for await (const piece of (await archive.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
        if ((at += piece.copy(bytes, at)) === length && length < size) break;
      }
      return bytes;
    }
    entries.push({ path: entry.fileName, size, unpack });
  }
  return entries;
}

export async function openZip(source: Bytes): Promise<ColumnSource> {
  const { name } = source;
  const entries = await entriesOf(source.slice(0, source.size));
  const size = entries.reduce((total, entry) => total + entry.size, 0);
  if (entries.every(({ path }) => path.endsWith('.npy'))) {
    checkLimit('unpacked', size, name);
    return (await import('./numpy.js')).openNpz(name, entries);
  }
  if (entries.some(({ path }) => path.endsWith('data.pkl'))) {
    const remedy = 'Save the values with numpy.save.';
    throw new InputError('pickled-array', `${name} is a pickle, which can run code when read. ${remedy}`);
  }
  if (!entries.some(({ path }) => path.startsWith('xl/') || path === 'content.xml')) {
    throw new InputError('unknown-format', `${name} is a zip archive. Unpack it, and name the table inside.`);
  }
  checkLimit('workbook', size, name);
  const [{ zipSync }, { openWorkbook }] = await Promise.all([import('fflate'), import('./workbook.js')]);
  const files = await Promise.all(entries.map(async (entry) => [entry.path, await entry.unpack()] as const));
  // Handed over uncompressed, because the workbook library's own inflater can loop for ever on a damaged file.
  return openWorkbook(name, zipSync(Object.fromEntries(files), { level: 0 }));
}
