// Writes docs/reference.md from the analyses' declarations, as the last build described them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const flagOf = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
const code = (text) => `\`${text}\``;

function optionRow({ name, type, list, choices, help, default: preset }) {
  const flag =
    type === 'object' ? `${code(name)} (study file)` : code(`--${preset === true ? 'no-' : ''}${flagOf(name)}`);
  const values = choices?.map(code).join(', ') ?? { boolean: '', object: '', string: 'text' }[type] ?? type;
  const shown = preset === undefined || type === 'boolean' || type === 'object' ? '' : code([preset].flat().join());
  const cells = [
    flag,
    list && type !== 'object' ? `list of ${values}` : values,
    shown,
    preset === true ? `Turns off: ${help}` : help,
  ];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

const table = (rows) => ['| Option | Takes | Default | Meaning |', '|---|---|---|---|', ...rows].join('\n');

export function reference(catalog) {
  const rows = catalog.map(({ options }) => options.map(optionRow));
  const isShared = (row) => rows.filter((own) => own.includes(row)).length >= 3;
  const sections = catalog.map(({ name, title, question, input, examples }, i) => {
    const shared = rows[i].filter(isShared).map((row) => row.split(' | ')[0].slice(2));
    const own = rows[i].filter((row) => !isShared(row));
    return [
      `## ${name}`,
      `${question} In the editor: **Fairset: ${title}**.${input === 'study' ? ' It asks a [model](models.md).' : ''}`,
      ['```sh', ...examples.map((example) => `fairset ${example}`), '```'].join('\n'),
      own.length > 0 && table(own),
      shared.length > 0 && `[Shared options](#shared-options): ${shared.join(', ')}.`,
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  return `# Reference

<!-- Written by scripts/reference.mjs. -->

Every analysis prints its answer, or everything with \`--details\`, or its [report](report-format.md) with \`--json\` or
\`--markdown\`. \`--out\` saves it as \`.fairset.json\`, \`.md\` or \`.html\`, or its main chart as \`.svg\`. Lists take commas, or the flag repeated. In
notebooks and study files \`--min-group\` is \`minGroup\`, and in Python \`min_group\`. The other commands have their own
pages: [predict](ship.md), and [diff, verify, check and export](review.md).

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | A policy or a verification failed, or \`monitor --report\` raised an alarm |
| 2 | Bad input or usage, or a file that could not be saved |
| 3 | \`check\` had too little data to decide |

\`FAIRSET_THREADS\` sets how many threads work; it never changes a result. \`FAIRSET_DEBUG=1\` prints the stack of an error.

## Shared options

${table([...new Set(rows.flat().filter(isShared))])}

${sections.join('\n\n')}
`;
}

if (process.argv[1] === import.meta.filename) {
  writeFileSync(
    join(root, 'docs/reference.md'),
    reference(JSON.parse(readFileSync(join(root, 'dist/catalog.json'), 'utf8'))),
  );
}
