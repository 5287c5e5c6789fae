import type { Source } from '../../core/request.js';

let last: Source | undefined;

const sameContent = (a: Source, b: Source): boolean =>
  ('text' in a && 'text' in b && a.name === b.name && a.text === b.text) ||
  ('bytes' in a && 'bytes' in b && a.name === b.name && Buffer.compare(a.bytes, b.bytes) === 0);

/** Each message brings a new copy of unsaved text, and a session knows data in memory only by its identity. */
export const sameSource = (source: Source): Source => (last = last && sameContent(last, source) ? last : source);
