import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { InputError } from '../../core/problem.js';
import type { Media, MediaKind } from '../../models/model.js';

const LARGEST = 20 * 2 ** 20;

/** The formats that every provider of the kind takes. Content decides, so no other file is ever sent as one. */
const FORMATS: [mediaType: string, magic: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF....WEBP/s],
  ['audio/wav', /^RIFF....WAVE/s],
  ['audio/mpeg', /^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/],
];

const hash = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

export async function openMedia(path: string): Promise<Media> {
  const name = basename(path);
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) {
    throw new InputError('no-file', `There is no file ${path}. An item's path starts from the folder of the data.`);
  }
  if (file.size > LARGEST) throw new InputError('too-large', `${name} is over 20 MB, the limit for one item.`);
  const bytes = await readFile(path);
  const start = bytes.toString('latin1', 0, 12);
  const mediaType = FORMATS.find(([, magic]) => magic.test(start))?.[0];
  if (!mediaType) throw new InputError('bad-media', `${name} is not a PNG, JPEG, GIF, WebP, WAV or MP3 file.`);
  const sha256 = hash(bytes);
  const read = async () => {
    const now = await readFile(path);
    if (hash(now) !== sha256) throw new InputError('file-changed', `${name} changed during the run.`);
    return now;
  };
  return { name, kind: mediaType.split('/')[0] as MediaKind, mediaType, sha256, read };
}
