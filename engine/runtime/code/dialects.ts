// Where the three databases differ. Names reach a query only through `name` and `text`.
import { InputError } from '../../core/problem.js';
import { quoted } from '../../core/words.js';

export interface Dialect {
  name: (identifier: string) => string;
  text: (value: string) => string;
  /** A finite double that is exactly this one. */
  number: (value: number) => string;
  types: { double: string; text: string };
  /** The whole row of the table `source` as one value, and that value as columns again. */
  pack: string;
  unpack: string;
  /** Eight hexadecimal digits, as a number. */
  fromHex: (digits: string) => string;
  /** Counted from 1. */
  entry: (list: string, place: number) => string;
  length: (list: string) => string;
  replaceAll: (text: string, pattern: string, by: string) => string;
  /** The first group of a pattern, in a replacement. */
  firstGroup: string;
  /** Ends a step, to keep the planner from writing its columns out again wherever they are used. */
  fence: string;
}

const enclose = (mark: string, text: string) => mark + text.replaceAll(mark, mark + mark) + mark;

function refuseName(identifier: string, reason: string): never {
  throw new InputError('bad-name', `${quoted(identifier)} cannot be a name in ${reason}. Rename it, and audit again.`);
}

const duckdb: Dialect = {
  name: (identifier) => enclose('"', identifier),
  text: (value) => enclose("'", value),
  // Without an exponent, it would be a decimal.
  number: (value) => (String(value).includes('e') ? String(value) : `${value}e0`),
  types: { double: 'DOUBLE', text: 'VARCHAR' },
  pack: 'fairset_source',
  unpack: 'source_row.*',
  fromHex: (digits) => `CAST('0x' || ${digits} AS BIGINT)`,
  entry: (list, place) => `${list}[${place}]`,
  length: (list) => `len(${list})`,
  replaceAll: (text, pattern, by) => `regexp_replace(${text}, ${pattern}, ${by}, 'g')`,
  firstGroup: '\\1',
  fence: '',
};

const postgres: Dialect = {
  ...duckdb,
  name: (identifier) =>
    Buffer.byteLength(identifier) > 63
      ? refuseName(identifier, 'PostgreSQL, which would cut it to 63 bytes')
      : enclose('"', identifier),
  // An E string means the same whatever standard_conforming_strings is.
  text: (value) => (value.includes('\\') ? 'E' : '') + enclose("'", value.replaceAll('\\', '\\\\')),
  number: (value) => `(${value})::float8`,
  types: { double: 'float8', text: 'text' },
  unpack: '(source_row).*',
  fromHex: (digits) => `CAST(CAST('x' || ${digits} AS bit(32)) AS bigint)`,
  length: (list) => `cardinality(${list})`,
  fence: ' OFFSET 0',
};

// Spark expands ${...} anywhere in a query before it parses it.
const spark: Dialect = {
  ...duckdb,
  name: (identifier) =>
    identifier.includes('${') ? refuseName(identifier, 'Spark, which would expand ${...}') : enclose('`', identifier),
  text: (value) => `'${value.replace(/['\\]/g, '\\$&').replaceAll('${', '\\u0024{')}'`,
  types: { double: 'DOUBLE', text: 'STRING' },
  pack: 'struct(fairset_source.*)',
  fromHex: (digits) => `CAST(conv(${digits}, 16, 10) AS BIGINT)`,
  entry: (list, place) => `try_element_at(${list}, ${place})`,
  length: (list) => `size(${list})`,
  replaceAll: (text, pattern, by) => `regexp_replace(${text}, ${pattern}, ${by})`,
  firstGroup: '$1',
};

export const DIALECTS = { duckdb, postgres, spark };
