// The rows behind the last report that a session explored: filtered, sorted, and handed out a page at a time.
import type { Cases, MethodCases, Subgroups } from '../../analyses/cases.js';
import type { Case, CaseColumn, CasePage, CaseQuery } from '../../core/cases.js';
import type { Categorical } from '../../core/columns.js';
import { cancellation, InputError } from '../../core/problem.js';
import type { AnalysisRequest } from '../../core/request.js';
import { formatNumber } from '../../report/format.js';
import { pick, positionsByCode, range } from '../../stats/arrays.js';
import type { Session } from '../session.js';
import type { Call } from './operation.js';

const PAGE_ROWS = 50;
const MOST_COLUMNS = 24;
const MOST_LETTERS = 4000;
/** Sets are built for so many rows at once, to see whether two methods give the same. */
const COMPARED_AT_ONCE = 10_000;
const IMAGE = /\.(png|jpe?g|gif|webp|bmp|avif)$/i;

/** A number for each level that sorts as people would: by value where all are numbers, with blanks last. */
function sortKeys(levels: string[]): Float64Array {
  const numbers = Float64Array.from(levels, (level) => (level === '' ? Infinity : Number(level)));
  if (!numbers.includes(NaN)) return numbers;
  const folded = levels.map((level) => level.toLowerCase());
  const order = [...levels.keys()].sort((a, b) => +(folded[a] > folded[b]) - +(folded[a] < folded[b]));
  order.forEach((code, rank) => (numbers[code] = levels[code] === '' ? Infinity : rank));
  return numbers;
}

class CaseList {
  readonly #columns: string[];
  /** Whatever does not depend on the page, by what it does depend on. */
  readonly #known = new Map<string, unknown>();
  #last?: { key: string; places: Int32Array };

  constructor(private readonly cases: Cases) {
    const { table, taken } = cases.read;
    const free = table.columns.filter((column) => !taken.includes(column) && !table.parents?.has(column));
    this.#columns = free.slice(0, MOST_COLUMNS);
  }

  async page(asked: CaseQuery, call: Call): Promise<CasePage> {
    const { methods, test, truth } = this.cases;
    const method = methods.find(({ name }) => name === asked.method) ?? methods[0];
    const other = methods.find(({ name }) => name === asked.against && name !== method.name);
    const subgroups = this.#subgroups(method);
    const where = Object.entries(asked.where ?? {}).filter(([key, name]) => subgroups.get(key)?.has(name));
    const outcome = asked.outcome === 'changed' && !other ? undefined : asked.outcome;
    const chosen = { method: method.name, against: other?.name, where: Object.fromEntries(where), outcome };
    const query = { ...chosen, text: asked.text, sort: asked.sort };

    const cells = (await this.cases.read.table.read({ text: this.#columns })).text;
    const differs = other && (await this.#differences(method, other, call));
    const key = JSON.stringify(query);
    if (this.#last?.key !== key) {
      const tests = [
        ...where.map(([key, name]) => this.#among(subgroups.get(key)!.get(name)!)),
        ...(outcome === 'changed' ? [differs!] : []),
        ...(outcome && outcome !== 'changed' ? [method.covered.map((hit) => +(!hit === (outcome === 'missed')))] : []),
        ...(query.text ? [this.#holding(query.text, cells)] : []),
      ];
      const places = tests.reduce((kept, passes) => kept.filter((place) => passes[place]), range(test.length));
      this.#last = { key, places: this.#sorted(places, query.sort, cells, method, other) };
    }
    const { places } = this.#last;
    const page = Math.max(0, Math.min(asked.page ?? 0, Math.ceil(places.length / PAGE_ROWS) - 1));
    const start = page * PAGE_ROWS;
    const tally = (holds: (place: number) => unknown) => places.reduce((rows, place) => rows + +!!holds(place), 0);
    return {
      query: { ...query, page },
      kind: 'levels' in truth ? 'sets' : 'intervals',
      methods: methods.map(({ name }) => name),
      choices: Object.fromEntries([...subgroups].map(([key, parts]) => [key, [...parts.keys()]])),
      columns: this.#columns,
      tested: test.length,
      matching: places.length,
      missed: tally((place) => !method.covered[place]),
      changes: other && {
        changed: tally((place) => differs![place]),
        larger: tally((place) => other.sizes[place] > method.sizes[place]),
        smaller: tally((place) => other.sizes[place] < method.sizes[place]),
        mended: tally((place) => other.covered[place] > method.covered[place]),
        lost: tally((place) => other.covered[place] < method.covered[place]),
      },
      start,
      cases: await this.#describe(places.slice(start, start + PAGE_ROWS), other ? [method, other] : [method], cells),
    };
  }

  #once<Value>(key: unknown[], work: () => Value): Value {
    const name = JSON.stringify(key);
    if (!this.#known.has(name)) this.#known.set(name, work());
    return this.#known.get(name) as Value;
  }

  #subgroups(method: MethodCases): Map<string, ReturnType<Subgroups>> {
    const { read, truth, test } = this.cases;
    const byLevel = (key: string, { codes, levels }: Categorical) =>
      this.#once(
        [key],
        () => new Map(positionsByCode(pick(codes, test), levels.length).map((places, code) => [levels[code], places])),
      );
    const subgroups = new Map<string, ReturnType<Subgroups>>([['group', byLevel('group', read.groups)]]);
    if ('levels' in truth) subgroups.set('class', byLevel('class', truth));
    for (const [key, find] of Object.entries(method.subgroups ?? {}))
      subgroups.set(key, this.#once([key, method.name], find));
    return subgroups;
  }

  #among(places: ArrayLike<number>): Uint8Array {
    const flags = new Uint8Array(this.cases.test.length);
    for (let i = 0; i < places.length; i++) flags[places[i]] = 1;
    return flags;
  }

  #holding(text: string, cells: Categorical[]): Uint8Array {
    const [{ test }, wanted] = [this.cases, text.trim().toLowerCase()];
    const flags = new Uint8Array(test.length);
    for (const { codes, levels } of cells) {
      const holds = levels.map((level) => level.toLowerCase().includes(wanted));
      test.forEach((row, place) => (flags[place] ||= +holds[codes[row]]));
    }
    return flags;
  }

  /** Two sets of one size may still hold other labels, so those are built and compared. */
  async #differences(method: MethodCases, other: MethodCases, call: Call): Promise<Uint8Array> {
    const key = JSON.stringify(['differences', ...[method.name, other.name].sort()]);
    if (this.#known.has(key)) return this.#known.get(key) as Uint8Array;
    const differs = method.covered.map(
      (hit, place) => +(hit !== other.covered[place] || method.sizes[place] !== other.sizes[place]),
    );
    const unsure = range(differs.length).filter((place) => !differs[place]);
    for (let from = 0; from < unsure.length; from += COMPARED_AT_ONCE) {
      if (call.cancelled()) throw cancellation();
      const places = unsure.subarray(from, from + COMPARED_AT_ONCE);
      const [these, those] = [await method.membersAt(places), await other.membersAt(places)];
      places.forEach(
        (place, i) =>
          (differs[place] = +!these[i].every((label, k) => label === those[i][k] || those[i].includes(label))),
      );
    }
    this.#known.set(key, differs);
    return differs;
  }

  #probabilityAt(row: number): number | undefined {
    const { read, truth } = this.cases;
    const { values, columns = 0 } = read.probabilities ?? {};
    return 'levels' in truth ? values?.[row * columns + truth.codes[row]] : undefined;
  }

  #sortKey(column: CaseColumn, cells: Categorical[], method: MethodCases, other = method): (place: number) => number {
    const { test, truth, read } = this.cases;
    if ('file' in column) {
      const { codes, levels } = cells[this.#columns.indexOf(column.file)] ?? read.groups;
      const keys = this.#once(['order', column.file], () => sortKeys(levels));
      return (place) => keys[codes[test[place]]];
    }
    const own = {
      row: (place: number) => test[place],
      group: (place: number) => read.groups.codes[test[place]],
      truth: (place: number) => ('levels' in truth ? truth.codes : truth)[test[place]],
      probability: (place: number) => this.#probabilityAt(test[place]) ?? 0,
      size: (place: number) => method.sizes[place],
      otherSize: (place: number) => other.sizes[place],
    };
    return own[column.own];
  }

  /** Among rows that tie, misses come first. */
  #sorted(places: Int32Array, sort: CaseQuery['sort'], cells: Categorical[], method: MethodCases, other?: MethodCases) {
    const missesFirst = places.filter((place) => !method.covered[place]);
    const ordered = new Int32Array(places.length);
    ordered.set(missesFirst);
    ordered.set(
      places.filter((place) => method.covered[place]),
      missesFirst.length,
    );
    if (!sort) return ordered;
    const keyOf = this.#sortKey(sort, cells, method, other);
    const keys = new Float64Array(ordered.length).map((_, i) => (sort.descending ? -1 : 1) * keyOf(ordered[i]));
    return pick(
      ordered,
      range(keys.length).sort((a, b) => keys[a] - keys[b] || a - b),
    );
  }

  async #describe(places: Int32Array, methods: MethodCases[], cells: Categorical[]): Promise<Case[]> {
    const { read, truth, test } = this.cases;
    const members = await Promise.all(methods.map(async ({ membersAt }) => membersAt(places)));
    const describe = async (place: number, i: number): Promise<Case> => {
      const row = test[place];
      const own = cells.map(({ codes, levels }) => levels[codes[row]].slice(0, MOST_LETTERS));
      return {
        place: await read.table.place(row, undefined, ''),
        group: read.groups.levels[read.groups.codes[row]],
        truth: 'levels' in truth ? truth.levels[truth.codes[row]] : formatNumber(truth[row], 'number'),
        probability: this.#probabilityAt(row),
        sets: methods.map(({ sizes, covered }, m) => ({
          members: members[m][i],
          size: sizes[place],
          covered: !!covered[place],
        })),
        cells: own,
        image: own.find((cell) => IMAGE.test(cell)),
      };
    };
    return Promise.all(Array.from(places, describe));
  }
}

const explored = new WeakMap<Session, CaseList | undefined>();

/** Runs an analysis and keeps its cases, if it has any, for `cases` to list. */
export async function explore(request: AnalysisRequest, call: Call) {
  let found: Cases | undefined;
  const outcome = await call.session.run(request, { ...call, offerCases: (cases) => (found = cases) });
  explored.set(call.session, found && new CaseList(found));
  return { ...outcome, hasCases: found !== undefined };
}

export function cases(query: CaseQuery, call: Call): Promise<CasePage> {
  const list = explored.get(call.session);
  if (!list) throw new InputError('no-cases', 'The rows of this page are no longer at hand. Run it again.');
  return list.page(query, call);
}
