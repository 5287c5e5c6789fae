// A prediction set as some tool wrote it in one cell.
import { canonical } from '../tables/names.js';

const WRAPPED = /^(?:\[(.*)\]|\{(.*)\}|(?:c|set|list)?\((.*)\))$/s;
const NUMPY_SCALAR = /np\.\w+\((.*?)\)(?=[,\s\]})]|$)/g;
const QUOTED_OR_BARE = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s,;|]+)/g;

function unescape(name: string): string {
  const escape = /\\(?:u([0-9a-f]{4})|(.))/gi;
  return name.replace(escape, (_, code?: string, plain?: string) => plain ?? String.fromCharCode(parseInt(code!, 16)));
}

function members(text: string, isClass: (name: string) => boolean): string[] {
  if (/^["']/.test(text)) {
    return Array.from(text.matchAll(QUOTED_OR_BARE), ([, double, single, bare]) => bare ?? unescape(double ?? single));
  }
  if (isClass(text)) return [text];
  const separator = ['|', ';', ','].find((mark) => text.includes(mark));
  if (separator) return text.split(separator);
  const words = text.split(/\s+/);
  // A name with spaces may belong to a class that is never the label.
  return words.some((word) => isClass(word) || /^(-?[\d.]+|true|false)$/i.test(word)) ? words : [text];
}

/**
 * The members of `[3, 7]`, `3 7`, `cat|dog`, `['cat' 'dog']`, `{cat, dog}` and their like, as written and in order.
 * `isClass` tells a name that has a space or a comma from two names; by default every single word is a class.
 */
export function parseSet(cell: string, isClass = (name: string) => !/[\s,;|[\]{}()]/.test(name)): string[] {
  const text = cell.trim();
  const wrapped = isClass(text) ? null : WRAPPED.exec(text.replace(NUMPY_SCALAR, '$1'));
  const inside = wrapped ? (wrapped[1] ?? wrapped[2] ?? wrapped[3]).trim() : text;
  return members(inside, isClass)
    .map((name) => canonical(name.trim().replace(/^(\d+)\.$/, '$1')))
    .filter((name) => name !== '');
}
