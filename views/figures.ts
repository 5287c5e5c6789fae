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

/** A selector with more choices than this picks among groups or classes, of which only the first are offered. */
const MOST_CHOICES = 20;

/**
 * In the order of the page, folded or not, each with the settings of the selectors that change it. A selector is set to
 * the first of `wanted` that it has, and adds its choices to `offered`.
 */
function* chartsIn(sections: Sections, wanted: unknown[], offered: Set<string>): Generator<[Chart, string[]]> {
  const within = (inner: Sections) => chartsIn(inner, wanted, offered);
  for (const section of sections) {
    if (!section) continue;
    if (section.kind === 'chart') yield [section, []];
    else if (section.kind === 'side-by-side') yield* within(section.sections);
    else if (section.kind === 'folded') yield* within(section.sections());
    else if (section.kind === 'selector' && section.choices.length > 0) {
      const { choices, initial, label } = section;
      for (const { value } of choices.slice(0, MOST_CHOICES)) offered.add(value);
      const [choice = choices[0]] = [...wanted, initial].flatMap((one) => choices.filter(({ value }) => value === one));
      const other = choices.find((each) => each !== choice);
      const otherwise = other ? [...within(section.sections(other.value))].map(([chart]) => drawn(chart)) : [];
      for (const [chart, chosen] of within(section.sections(choice.value))) {
        yield [chart, otherwise.includes(drawn(chart)) ? chosen : [`${label}: ${choice.label}`, ...chosen]];
      }
    }
  }
}

const methodsOf = ({ tables }: Report) =>
  new Set(
    Object.values(tables).flatMap(({ rows }) =>
      rows.flatMap(({ method }) => (typeof method === 'string' ? method : [])),
    ),
  );

/**
 * The charts that the page opens with, then those that its selectors lead to, but for other methods'.
 * Each is worked out only when it is reached.
 */
export function* figuresIn(report: Report, view: View, method?: string): Generator<Figure> {
  const [names, seen, methods] = [new Set<string>(), new Set<string>(), methodsOf(report)];
  const offered = new Set(['']);
  // The set grows as it is walked.
  for (const setting of offered) {
    if (methods.has(setting)) continue;
    for (const [chart, chosen] of chartsIn(view(report), [setting || NaN, method], offered)) {
      if (seen.has(drawn(chart))) continue;
      seen.add(drawn(chart));
      const subject = `${[subjectOf(report), ...chosen].join('. ')}.`;
      const stems = [chart.title, `${chart.title} ${setting || names.size + 1}`, `${chart.title} ${names.size + 1}`];
      const name = stems.map(nameFrom).find((stem) => !names.has(stem))!;
      names.add(name);
      yield {
        ...{ name, title: chart.title },
        svg: () => chartToSvg(chart, subject),
        plotly: () => standalone({ ...chart, note: `${subject} ${chart.note ?? ''}` }),
      };
    }
  }
}

export async function figuresOf(report: Report, method?: string): Promise<Figure[]> {
  if (method !== undefined && !methodsOf(report).has(method)) {
    const known = listOf([...methodsOf(report)], 20) || 'none';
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
