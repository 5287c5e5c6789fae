// Puts sections on screen, for the dashboard, a saved report, a notebook output and exported HTML alike.
import { asFlag, marked, piecesOf } from '../engine/core/mention.js';
import { toProblem } from '../engine/core/problem.js';
import type { Report } from '../engine/report/report.js';
import type { Chart, Clicked } from './charts/chart.js';
import { caption, chartElement } from './dom/figure.js';
import { type Child, fill, h } from './dom/h.js';
import { drillOf, type ViewHost, type Scene } from './dom/host.js';
import { canvasOf, isNear, onThemeChange, Plots, whenNear } from './dom/plots.js';
import styles from './dom/styles.css';
import { saveTableButton, tableElement } from './dom/table.js';
import { subjectOf } from './figures.js';
import { reportSections } from './report-sections.js';
import type { Section, Sections } from './sections.js';

type Root = Element | ShadowRoot;
type SectionOf<Kind> = Extract<Section, { kind: Kind }>;

/** Another analysis is asked for only once the reader stays, so that it seldom holds up their next change. */
const REST_MS = 250;

/** Sections on screen. It keeps what the reader has sorted, opened and chosen when new sections replace the old. */
class Sheet implements Scene {
  readonly memory = new Map<string, unknown>();
  host: ViewHost = {};
  readonly #element = h('div', { class: 'fairset' });
  readonly #closing = new AbortController();
  readonly #plots = new Plots((chart, clicked) => this.#click(chart, clicked), this.#closing.signal);
  /** Other analyses' answers, each with the sections that asked for it. */
  readonly #related = new Map<string, { askedBy?: Sections; answers?: Sections; answer?: Report | string }>();
  readonly #awaited = new Map<Element, string>();
  readonly #nearby = whenNear(() => {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.#askRelated(), REST_MS);
  });
  #resting?: ReturnType<typeof setTimeout>;
  /** The settings of the selectors around the section being drawn. */
  #chosen: string[] = [];
  #printing = false;
  #sections: Sections = [];
  #keys = new Map<string, number>();

  constructor(root: Root) {
    root.replaceChildren(h('style', {}, styles), this.#element);
    const resized = new ResizeObserver(() => requestAnimationFrame(() => void this.#paint()));
    resized.observe(this.#element);
    const { signal } = this.#closing;
    onThemeChange(() => void this.#paint(), signal);
    addEventListener('beforeprint', () => this.#print(true), { signal });
    addEventListener('afterprint', () => this.#print(false), { signal });
    signal.addEventListener('abort', () => [resized, this.#nearby].forEach((o) => o.disconnect()));
  }

  show(sections: Sections, host: ViewHost): Promise<void> {
    [this.#sections, this.host] = [sections, host];
    return this.#build();
  }

  redraw = () => void this.#build();

  subject = () =>
    [this.host.subject ?? [], this.#chosen]
      .flat()
      .map((part) => `${part}.`)
      .join(' ');

  close(): void {
    clearTimeout(this.#resting);
    this.#closing.abort();
  }

  #build(): Promise<void> {
    this.#keys = new Map();
    this.#chosen = [];
    this.#awaited.clear();
    this.#nearby.disconnect();
    // Plots move from the old content to the new. Were the page shorter meanwhile, the reader would lose their place.
    this.#element.style.minHeight = `${this.#element.offsetHeight}px`;
    fill(this.#element, ...this.#drawAll(this.#sections));
    this.#element.style.minHeight = '';
    this.#plots.prune(this.#element);
    return this.#paint();
  }

  async #paint(): Promise<void> {
    if (this.#printing) return this.#plots.paintForPaper();
    if (this.#element.isConnected) this.#element.dataset.scheme = canvasOf(this.#element).scheme;
    return this.#plots.paint();
  }

  #click(chart: Chart, { name, keys }: Clicked): void {
    if (chart.picks) this.#remember(`selector ${chart.picks}`, name);
    else drillOf(chart, this.host)?.go(keys);
  }

  /** Paper cannot be unfolded, so every fold is open on it. */
  #print(printing: boolean): void {
    this.#printing = printing;
    this.redraw();
  }

  #remember(key: string, value: unknown): void {
    this.memory.set(key, value);
    this.redraw();
  }

  /** Unique on the page, and the same at the next redraw. */
  #key(name: string): string {
    const earlier = this.#keys.get(name) ?? 0;
    this.#keys.set(name, earlier + 1);
    return `${name} ${earlier}`;
  }

  #drawAll(sections: Sections): Child[] {
    return sections.map((section) => {
      try {
        return section && this.#draw(section);
      } catch (error) {
        // A selector's and a fold's sections are made only now, from a report that may have been edited.
        console.error(error);
        return h('p', { class: 'note warning' }, 'This part cannot be drawn from this report.');
      }
    });
  }

  #draw(section: Section): Child {
    const { act, rerun } = this.host;
    const button = (label: string, click: () => void) =>
      h('button', { class: 'action', 'data-key': this.#key(label), click }, label);
    switch (section.kind) {
      case 'heading':
        return h('h2', {}, section.text);
      case 'subheading':
        return h('h3', {}, section.text);
      case 'note':
        return h(
          'p',
          { class: `note ${section.tone}` },
          ...section.text.split(/(?<=\n)/).map((line) => h('span', {}, ...this.#prose(line))),
        );
      case 'list':
        return h('ul', { class: 'evidence' }, ...section.items.map((item) => h('li', {}, ...this.#prose(item))));
      case 'verbatim':
        return h('figure', {}, caption(section.title), h('pre', {}, section.text));
      case 'chart': {
        const key = this.#key(`plot ${section.title}`);
        return chartElement(section, this.#plots.elementFor(key, section), this.#key(section.title), this);
      }
      case 'table': {
        const { table } = section;
        const head = caption(table.title, saveTableButton(table, table.title, this));
        return h('figure', { class: 'listing' }, head, tableElement(section, this.#key(`table ${table.title}`), this));
      }
      case 'side-by-side':
        return h('div', { class: 'side-by-side' }, ...this.#drawAll(section.sections));
      case 'folded':
        return this.#folded(section);
      case 'selector':
        return this.#selector(section);
      case 'rerun':
        return rerun && button(section.label, () => rerun(section.options, section.analysis));
      case 'action':
        return act && button(section.label, () => act(section.id, section.argument));
      case 'related':
        return this.host.analyse && this.#relatedSections(section);
      case 'element':
        return section.create(this.host);
    }
  }

  /** An option that the text names is a link to its control, where the page has one. */
  #prose(text: string): Child[] {
    return piecesOf(text).map((piece) => {
      if (typeof piece === 'string') return piece;
      const control = this.host.control?.(piece);
      return control
        ? h('button', { class: 'link', click: control.show }, control.label)
        : h('code', {}, asFlag(piece));
    });
  }

  #folded({ title, sections, rank }: SectionOf<'folded'>): Child {
    const key = this.#key(`folded ${title}`);
    const open = this.memory.get(key) === true || (this.#printing && rank !== 'appendix');
    const click = (event: Event) => {
      event.preventDefault();
      this.#remember(key, !open);
    };
    const summary = h('summary', { 'data-key': key, click }, rank ? h('h2', {}, title) : title);
    return h('details', { open, class: rank && 'chapter' }, summary, ...(open ? this.#drawAll(sections()) : []));
  }

  #selector({ label, choices, initial, sections }: SectionOf<'selector'>): Child {
    const key = `selector ${label}`;
    const offered = (wanted: unknown) => choices.find(({ value }) => value === wanted);
    const chosen = offered(this.memory.get(key)) ?? offered(initial) ?? choices.at(0);
    if (!chosen) return null;
    const change = (event: Event) => this.#remember(key, (event.target as HTMLSelectElement).value);
    const options = choices.map((choice) =>
      h('option', { value: choice.value, selected: choice === chosen }, choice.label),
    );
    const select = h('select', { 'data-key': this.#key(key), change }, ...options);
    const control = choices.length > 1 && h('label', { class: 'selector' }, label, select);
    const inside = sections(chosen.value);
    this.#chosen.push(`${label}: ${chosen.label}`);
    const drawn = this.#drawAll(inside);
    this.#chosen.pop();
    return h('div', {}, control, ...drawn);
  }

  /** The last answer stays, dimmed, until the next comes, so that the page keeps its length. */
  #relatedSections({ analysis, sections }: SectionOf<'related'>): Child {
    const { answer = 'Working…', answers } = this.#related.get(analysis) ?? {};
    const content = typeof answer === 'string' ? [h('p', { class: 'hint' }, answer)] : this.#drawAll(sections(answer));
    const element = h('div', { 'aria-busy': String(answers !== this.#sections) }, ...content);
    this.#awaited.set(element, analysis);
    this.#nearby.observe(element);
    return element;
  }

  #askRelated(): void {
    const askedBy = this.#sections;
    for (const [element, analysis] of this.#awaited) {
      const known = this.#related.get(analysis);
      if (known?.askedBy === askedBy || !isNear(element)) continue;
      this.#related.set(analysis, { ...known, askedBy });
      const answered = (answer: Report | string) => {
        if (askedBy !== this.#sections) return;
        this.#related.set(analysis, { askedBy, answers: askedBy, answer });
        this.redraw();
      };
      this.host.analyse?.(analysis).then(answered, (error) => answered(toProblem(error).message));
    }
  }
}

const sheets = new WeakMap<Root, Sheet>();

/** Fills `root`, or updates it in place if it was drawn before. It resolves once the charts in view are drawn. */
export function drawSections(root: Root, sections: Sections, host: ViewHost = {}): Promise<void> {
  const sheet = sheets.get(root) ?? new Sheet(root);
  sheets.set(root, sheet);
  return sheet.show(sections, host);
}

export async function drawReport(root: Root, report: Report, host: ViewHost): Promise<void> {
  await drawSections(root, await reportSections({ ...marked(report), tables: report.tables }), {
    ...host,
    subject: subjectOf(report),
  });
}

/** Empties `root` and frees what was drawn in it. */
export function erase(root: Root): void {
  sheets.get(root)?.close();
  sheets.delete(root);
  root.replaceChildren();
}
