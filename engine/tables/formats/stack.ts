// Several files as one table. A folder named like sex=female gives the rows in it a column.
import { unescape } from 'node:querystring';
import { InputError } from '../../core/problem.js';
import { quoted } from '../../core/words.js';
import { putNumbers } from '../chunks.js';
import { namesIn } from '../keep.js';
import { chunksOf, emptyTable, factsOf, mapColumns, type ReadChunk, type Reader, SAMPLE_ROWS } from '../reader.js';
import type { ColumnRequest } from '../table.js';

const NO_VALUE = '__HIVE_DEFAULT_PARTITION__';

function partitionsOf(path: string): [string, string][] {
  const pairs = path
    .split('/')
    .slice(0, -1)
    .map((folder) => /^([^=]+)=(.*)$/.exec(folder));
  return pairs.flatMap((pair) =>
    pair ? [[unescape(pair[1]), pair[2] === NO_VALUE ? '' : unescape(pair[2]).trim()]] : [],
  );
}

/** Each of `files` has its path from the folder, and rows. */
export function stackReaders(
  name: string,
  files: { path: string; reader: Reader }[],
  sha256: Reader['sha256'],
): Reader {
  if (files.length === 0) throw emptyTable(name);
  const parts = files.map(({ path, reader }) => {
    const facts = factsOf(reader);
    return { reader, facts, partitions: new Map(partitionsOf(path).filter(([key]) => !facts.columns.includes(key))) };
  });
  const columns = [
    ...new Set([
      ...parts.flatMap(({ facts }) => facts.columns),
      ...parts.flatMap((part) => [...part.partitions.keys()]),
    ]),
  ];
  const sample: string[][] = [];
  for (const { facts, partitions } of parts) {
    const positions = new Map(facts.columns.map((column, position) => [column, position]));
    for (const row of facts.sample.slice(0, SAMPLE_ROWS - sample.length)) {
      sample.push(columns.map((column) => partitions.get(column) ?? row[positions.get(column)!] ?? ''));
    }
  }

  async function* chunks(positions: ColumnRequest<number>): AsyncGenerator<ReadChunk> {
    const request = mapColumns(positions, (position) => columns[position]);
    const { text = [], numbers = [] } = request;
    let rows = 0;
    for (const [index, { reader, facts, partitions }] of parts.entries()) {
      const held = new Set([...facts.columns, ...partitions.keys()]);
      const missing = namesIn(request).find((column) => !held.has(column));
      if (missing !== undefined) {
        const found = `${reader.name} has no column ${quoted(missing)}, which other parts of ${name} have`;
        throw new InputError('uneven-parts', `${found}. Give every part the same columns, each under a header.`);
      }
      const inFile = (column: string) => !partitions.has(column);
      const before = rows;
      for await (const chunk of chunksOf(reader, {
        ...request,
        text: text.filter(inFile),
        numbers: numbers.filter(inFile),
      })) {
        const textOf = (column: string) => ({ codes: new Int32Array(chunk.rows), levels: [partitions.get(column)!] });
        const numbersOf = (column: string) => {
          const values = new Float64Array(chunk.rows);
          putNumbers([[partitions.get(column)]], values, { names: [column], mark: '.', faults: chunk.faults });
          return values.fill(values[0]);
        };
        rows += chunk.rows;
        yield {
          ...chunk,
          text: text.map((column) => (inFile(column) ? chunk.text.shift()! : textOf(column))),
          numbers: numbers.map((column) => (inFile(column) ? chunk.numbers.shift()! : numbersOf(column))),
          expectedRows: index === parts.length - 1 ? before + chunk.expectedRows : 0,
        };
      }
    }
  }

  const [{ facts }] = parts;
  const all = parts.map((part) => part.facts);
  if (all.some(({ classes }) => String(classes) !== String(facts.classes))) {
    throw new InputError('other-classes', `The parts of ${name} name different classes. Save them in one order.`);
  }
  const agreed = [...(facts.types ?? [])].filter(([column, type]) =>
    all.every(({ types }) => JSON.stringify(types?.get(column)) === JSON.stringify(type)),
  );
  return {
    ...{ name, columns, sample, chunks, sha256, classes: facts.classes, decimalMark: facts.decimalMark },
    // Parts that are alike would each say the same.
    findings: [
      ...new Map(all.toReversed().flatMap(({ findings }) => findings.map((each) => [each.code, each]))).values(),
    ],
    parents: new Map(all.flatMap(({ parents }) => [...(parents ?? [])])),
    types: new Map(agreed),
  };
}
