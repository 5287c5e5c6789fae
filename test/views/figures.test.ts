// @vitest-environment happy-dom
// Each view of a report that never changes, against its committed description. `npm run views` rewrites those.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { formatCell } from '../../engine/report/format.js';
import { parseReport } from '../../engine/report/parse.js';
import { PAPER } from '../../views/charts/chart.js';
import { reportSections } from '../../views/report-sections.js';
import { root } from '../support/needs.js';

const FOLDERS = { 'format-1': 'test/fixtures/reports/format-1', saved: 'test/fixtures/views' };
const reports = Object.entries(FOLDERS).flatMap(([kind, folder]) =>
  readdirSync(path.join(root, folder)).map((file) => ({
    name: `${file.replace('.fairset.json', '')}.${kind}`,
    report: parseReport(readFileSync(path.join(root, folder, file), 'utf8'), file),
  })),
);

/** What repeats the figures, or is the same in every chart. */
const UNSAID = new Set(['hovertext', 'hoverinfo', 'hoverlabel', 'customdata', 'font']);
const json = (value: unknown) =>
  JSON.stringify(value, (key, part) =>
    UNSAID.has(key) ? undefined : typeof part === 'number' ? Number(part.toPrecision(4)) : part,
  );

const FIRST_ROWS = 3;
function tableLines({ columns, rows }: any, marked?): string[] {
  const cells = (row) => Object.keys(columns).map((name) => formatCell(row[name], columns[name]));
  const shown = rows.filter((row, i) => i < FIRST_ROWS || marked?.(row));
  return [
    Object.values<any>(columns).map(({ title }) => title),
    ...shown.map((row) => [...cells(row), ...(marked?.(row) ? [`[${marked(row)}]`] : [])]),
  ].map((line) => line.join(' | '));
}

function describe(sections: any[]): string[] {
  const under = (head: string, lines: string[]) => [head, ...lines.map((line) => `  ${line}`)];
  return sections.filter(Boolean).flatMap((section) => {
    const { kind, title, label, text } = section;
    switch (kind) {
      case 'chart': {
        const { data, layout } = section.figure({ ...PAPER, width: 560 });
        const legend = `legend: ${section.legend.map(({ name }) => name).join(', ')}`;
        const parts = [section.note, legend, ...data.map(json), json(layout)];
        return under(`chart, ${section.height} high: ${title}`, parts.filter(Boolean));
      }
      case 'table':
        return under(
          `table of ${section.table.rows.length}: ${section.table.title}`,
          tableLines(section.table, section.marked),
        );
      case 'list':
        return under('list', section.items);
      case 'side-by-side':
        return under('side by side', describe(section.sections));
      case 'folded':
        return under(`folded: ${title}`, section.rank === 'appendix' ? [] : describe(section.sections()));
      case 'selector': {
        const { choices, initial } = section;
        const chosen = choices.find(({ value }) => value === initial) ?? choices[0];
        const head = `selector ${label}, at ${chosen?.label}: ${choices.map(({ label }) => label).join('; ')}`;
        return under(head, chosen ? describe(section.sections(chosen.value)) : []);
      }
      case 'element':
        return `element: ${section
          .create({})
          .innerHTML.replace(/(<[^>]*>)+/g, ' ')
          .trim()}`.trim();
      default:
        return `${section.tone ?? kind}: ${text ?? label ?? section.analysis}`;
    }
  });
}

it.each(reports)('$name is drawn as it was', async ({ name, report }) => {
  const described = describe(await reportSections(report)).join('\n');
  expect(described).not.toContain('cannot be drawn');
  await expect(`${described}\n`).toMatchFileSnapshot(`figures/${name}.txt`);
});

it('every view has a report to be drawn from, in test/fixtures/views if nowhere else', () => {
  const views = readdirSync(path.join(root, 'views/analyses')).map((file) => path.basename(file, '.ts'));
  expect(views.filter((view) => !reports.some(({ report }) => report.analysis === view))).toEqual([]);
});
