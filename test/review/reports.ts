import { readFileSync } from 'node:fs';
import { sample } from '../support/run.js';

export const sampleText = (version: string) => readFileSync(sample(`review/${version}.fairset.json`), 'utf8');

export const around = (value: number, reach: number, floor?: number) => ({
  value,
  low: value - reach,
  high: value + reach,
  ...(floor !== undefined && { floor }),
});

/** A report whose table `t` has a row for each cell of the column `x`, with the keys a, b, c… or `names`. */
export function reportOf(
  cells: any[],
  { better = 'lower' as any, unit = 'number', names = [] as string[], ...rest } = {} as any,
): any {
  const columns = {
    name: { title: 'Name', unit: 'name', help: '', better: 'neither' },
    x: { title: 'X', unit, help: '', better },
  };
  const rows = cells.map((x, i) => ({ name: names[i] ?? String.fromCharCode(97 + i), x }));
  const inputs = [{ path: 'data.csv', sha256: JSON.stringify(cells), rows: 1000 }];
  const tables = { t: { title: 'T', keys: ['name'], columns, rows } };
  return {
    fairset: 1,
    analysis: 'made-up',
    verdict: 'A verdict.',
    inputs,
    options: { seed: 0 },
    findings: [],
    tables,
    ...rest,
  };
}

/** Wilson's interval, written out here so that simulations rest on nothing under test. */
export function wilson(hits: number, n: number) {
  const [z, p] = [1.959964, hits / n];
  const reach = z * Math.sqrt((p * (1 - p)) / n + z ** 2 / (4 * n ** 2));
  const [low, high] = [-1, 1].map((side) => (p + z ** 2 / (2 * n) + side * reach) / (1 + z ** 2 / n));
  return { value: p, low, high };
}

export const HOSTILE = [
  '</script><script>window.hacked=1</script>',
  '<!--<script>',
  'a|b',
  'a\\|b',
  '=1+1',
  '**bold** _it_ `code` ~~x~~',
  '[link](http://example.com) www.example.com',
  '<img src=x onerror="window.hacked=1">',
  '@someone #12 &amp; $x$',
  '__proto__',
  'Zoë, "quoted"',
];

/** As a notebook, or `jq -S`, stores it. */
export const withSortedKeys = (value: unknown): any =>
  JSON.parse(JSON.stringify(value), (_, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
