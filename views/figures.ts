// A report's charts as figures that stand alone: each has a name, and says what it is of.
import { InputError } from '../engine/core/problem.js';
import { listOf, plural, quoted, targetOf } from '../engine/core/words.js';
import type { Report } from '../engine/report/report.js';
import { isReview } from '../engine/report/review.js';
import type { Chart, PlotlyFigure } from './charts/chart.js';
import { standalone } from './charts/standalone.js';
import { viewOf } from './report-sections.js';
import type { Sections, View } from './sections.js';
import { chartToSvg } from './svg/svg.js';

export interface Figure {
  /** Its title in lower case, with hyphens. */
  name: string;
  title: string;
  svg(): string;
  plotly(): PlotlyFigure;
}

export interface FigureChoice {
  /** A chart's name, a part of it, or its number. Unless given, the first. */
  chart?: string;
  /** For a chart of one method. Unless given, the one that the view opens with. */
  method?: string;
}

const nameFrom = (title: string) =>
  title
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-') ?? 'chart';

/** Such as "Fairset audit of wages.csv (15,000 rows), by parttime, aiming at 90% coverage". */
export function subjectOf(report: Report): string {
  if (isReview(report)) return report.title;
  const { analysis, inputs, options } = report;
  const files = inputs
    .filter(({ option }) => option === undefined)
    .map(({ path, rows }) => `${path?.split('/').at(-1) ?? 'unsaved data'} (${plural(rows, 'row')})`);
  const groups = [options.group].flat().filter((name) => typeof name === 'string' && name !== '') as string[];
  const aim =
    typeof options.alpha === 'number' && analysis !== 'risk' && `aiming at ${targetOf(options.alpha)} coverage`;
  const of = files.length > 0 ? ` of ${listOf(files)}` : '';
  return [`Fairset ${analysis}${of}`, groups.length > 0 && `by ${listOf(groups)}`, aim].filter(Boolean).join(', ');
}

const drawn = ({ title, table }: Chart) => JSON.stringify([title, table.rows]);

/** In the order of the page, folded or not, each with the settings of the selectors that change it. */
function* chartsIn(sections: Sections, method?: string): Generator<[Chart, string[]]> {
  for (const section of sections) {
    if (!section) continue;
    if (section.kind === 'chart') yield [section, []];
    else if (section.kind === 'side-by-side') yield* chartsIn(section.sections, method);
    else if (section.kind === 'folded') yield* chartsIn(section.sections(), method);
    else if (section.kind === 'selector' && section.choices.length > 0) {
      const { choices, initial, label } = section;
      const choice = choices.find(({ value }) => value === method) ?? choices.find(({ value }) => value === initial);
      const { value, label: shown } = choice ?? choices[0];
      const other = choices.find((choice) => choice.value !== value);
      const otherwise = other
        ? [...chartsIn(section.sections(other.value), method)].map(([chart]) => drawn(chart))
        : [];
      for (const [chart, chosen] of chartsIn(section.sections(value), method)) {
        yield [chart, otherwise.includes(drawn(chart)) ? chosen : [`${label}: ${shown}`, ...chosen]];
      }
    }
  }
}

/** Each is worked out only when it is reached. */
export function* figuresIn(report: Report, view: View, method?: string): Generator<Figure> {
  const seen = new Map<string, number>();
  for (const [chart, chosen] of chartsIn(view(report), method)) {
    const subject = `${[subjectOf(report), ...chosen].join('. ')}.`;
    const stem = nameFrom(chart.title);
    const times = (seen.get(stem) ?? 0) + 1;
    seen.set(stem, times);
    yield {
      name: times > 1 ? `${stem}-${times}` : stem,
      title: chart.title,
      svg: () => chartToSvg(chart, subject),
      plotly: () => standalone({ ...chart, note: `${subject} ${chart.note ?? ''}` }),
    };
  }
}

export async function figuresOf(report: Report, method?: string): Promise<Figure[]> {
  const methods = Object.values(report.tables).flatMap(({ rows }) => rows.flatMap((row) => row.method ?? []));
  if (method !== undefined && !methods.includes(method)) {
    const known = listOf([...new Set(methods.filter((name) => typeof name === 'string'))], 20) || 'none';
    throw new InputError('unknown-method', `The report has no method ${quoted(method)}. It has ${known}.`);
  }
  const view = await viewOf(report.analysis);
  try {
    return [...figuresIn(report, view, method)];
  } catch (error) {
    const cause = `It was edited, or made by another release (${(error as Error).message})`;
    throw new InputError('no-chart', `The charts cannot be drawn from this report. ${cause}.`);
  }
}

export async function figureOf(report: Report, { chart = '1', method }: FigureChoice): Promise<Figure> {
  const figures = await figuresOf(report, method);
  if (figures.length === 0) throw new InputError('no-chart', 'This report has no chart.');
  const wanted = nameFrom(chart);
  const partly = figures.filter(({ name }) => name.includes(wanted));
  const figure = /^\d+$/.test(wanted)
    ? figures[Number(wanted) - 1]
    : (figures.find(({ name }) => name === wanted) ?? (partly.length === 1 ? partly[0] : undefined));
  if (figure) return figure;
  const found =
    partly.length > 1 ? `Several charts are named like ${quoted(chart)}` : `There is no chart ${quoted(chart)}`;
  const names = figures.map(({ name }, i) => `\n  ${i + 1}  ${name}`);
  throw new InputError('no-chart', `${found}. Give one of these names, a part of it, or its number:${names.join('')}`);
}
