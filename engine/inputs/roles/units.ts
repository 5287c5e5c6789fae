// Rows that are about the same person.
import { Part } from '../../core/columns.js';
import { type Finding, info, warning } from '../../core/finding.js';
import { count, plural, quoted } from '../../core/words.js';
import { isMissing } from '../../tables/cells.js';
import { canonical, columnKey } from '../../tables/names.js';
import { givenColumn } from './find.js';
import { profileOf } from './kinds.js';
import { remember, type Rows, sharedColumns } from './rows.js';

const PERSON =
  /^((patient|user|person|participant|customer|client|member|speaker|student|respondent|applicant|individual|author|employee|account|household|unit|subject|subj)(id|number|num|no|nr|code|key)|patient|participant|user|subj|pid|mrn)$/;

/** The column given, or else one that would be the unit if its values repeat. */
export function findUnit(rows: Rows, given: string | undefined, taken: readonly unknown[]): string | undefined {
  if (given !== undefined) return given === '' ? undefined : givenColumn(rows, 'unit', given);
  const columns = sharedColumns(rows, taken);
  // A plain "id" is mostly a row number, which is costly to read and may start again in each part.
  const repeats = (column: string) => profileOf(rows, column).distinct < 0.9 * profileOf(rows, column).cells.length;
  const people = columns.filter((column) => PERSON.test(columnKey(column)));
  return people.find(repeats) ?? people[0] ?? columns.find((column) => columnKey(column) === 'id' && repeats(column));
}

function crossingFindings(units: Int32Array, people: number, parts: Uint8Array, unit: string): Finding[] {
  const seen = new Uint8Array(people);
  for (let row = 0; row < units.length; row++) seen[units[row]] |= 1 << parts[row];
  const both = (1 << Part.calibration) | (1 << Part.test);
  const crossing = seen.filter((bits) => (bits & both) === both).length;
  if (crossing === 0) return [];
  const found = `${plural(crossing, 'value')} of ${quoted(unit)} ${crossing === 1 ? 'is' : 'are'} in both calibration and test rows`;
  return [
    warning('unit-in-both-parts', `${found}, so coverage may look better than it is on new people. Split by person.`),
  ];
}

/** No units if nobody has two rows. A row with a blank unit is a person of its own. */
export function readUnits(rows: Rows, unit: string | undefined, parts?: Uint8Array) {
  return remember(rows, 'units', [unit, parts], async (): Promise<{ units?: Int32Array; findings: Finding[] }> => {
    if (unit === undefined) return { findings: [] };
    const [{ codes, levels }] = (await rows.read({ text: [unit] })).text;
    if (levels.length === codes.length) return { findings: [] };
    const known = new Map<string, number>();
    const personOf = Int32Array.from(levels, (level) => {
      if (isMissing(level)) return -1;
      const name = canonical(level);
      return known.get(name) ?? known.set(name, known.size).size - 1;
    });
    let people = known.size;
    const units = codes.map((code) => (personOf[code] < 0 ? people++ : personOf[code]));
    if (people === units.length) return { findings: [] };
    const found = `${quoted(unit)} repeats: ${count(units.length)} rows are about ${plural(people, 'person', 'people')}`;
    const findings = [
      info(
        'unit',
        `${found}, so splits and intervals count people, and thresholds rest on one row of each. Add --unit "" to count rows.`,
      ),
    ];
    return { units, findings: parts ? [...findings, ...crossingFindings(units, people, parts, unit)] : findings };
  });
}
