// A decision log, in Fairset's format or the paper's: one row for each decision.
import type { Categorical } from '../../core/columns.js';
import type { Finding } from '../../core/finding.js';
import type { Decisions } from '../../decisions/impact/tallies.js';
import { readNumbers } from '../../tables/numbers.js';
import { readRowFacts } from '../../inputs/roles/facts.js';
import { askFor, findColumn, requireColumn, role } from '../../inputs/roles/find.js';
import { filledColumn, keyColumn, textColumn } from '../../inputs/roles/key-columns.js';
import { isIdentifier, LABEL, profileOf } from '../../inputs/roles/kinds.js';
import type { Table } from '../../tables/table.js';
import type { ImpactOptions } from './impact.js';
import { armKey, orderArms } from './read-arms.js';
import { scoreDecisions } from './score-decisions.js';

export interface DecisionLog {
  decisions: Decisions;
  /** Control comes first. */
  arms: string[];
  groups: string[];
  /** The values of the column `model`: none where people decided. */
  models: string[];
  findings: Finding[];
  roles: Partial<ImpactOptions>;
}

const ITEM = role(
  'item',
  'the item decided on',
  'item item_id case case_id question_id example_id image_id image_name stimulus index id',
);
const ARM = role('arm', 'the arm', 'arm method treatment condition experiment');
const ANSWER = role('answer', 'the decision', 'answer result decision response');
const SETS = role('sets', 'the set that was shown', 'set sets conformal_set prediction_set');
const DIFFICULTY = role('difficulty', "the item's difficulty", 'difficulty');
const PARTICIPANT = role(
  'participant',
  'who decided',
  'participant participant_id worker worker_id annotator annotator_id rater rater_id reader reader_id subject_id user_id',
);
const MODEL = role('model', 'the model that decided', 'model');
const REPEAT = role('repeat', 'the number of the repeat', 'repeat');

/** Were a row number taken for the item, an item's repeats would count as independent and raise false alarms. */
function findItem(table: Table, given: string | undefined, taken: unknown[]): string {
  const item = requireColumn(table, ITEM, given, taken);
  const repeats = (column: string) => profileOf(table, column).distinct < profileOf(table, column).cells.length;
  if (given !== undefined || !isIdentifier(item) || repeats(item)) return item;
  const others = table.columns.filter((column) => isIdentifier(column) && !taken.includes(column) && repeats(column));
  if (others.length > 0) throw askFor(table, ITEM, [...others, item]);
  return item;
}

function findRoles(table: Table, given: ImpactOptions) {
  const taken = [given.item, given.arm, given.label, given.answer, given.sets, ...(given.group ?? [])];
  const answer = requireColumn(table, ANSWER, given.answer, taken);
  const participant = findColumn(table, PARTICIPANT, given.participant, taken) ?? '';
  return {
    item: findItem(table, given.item, [...taken, participant]),
    arm: requireColumn(table, ARM, given.arm, taken),
    label: requireColumn(table, LABEL, given.label, [...taken, answer]),
    answer,
    sets: requireColumn(table, SETS, given.sets, taken),
    difficulty: findColumn(table, DIFFICULTY, given.difficulty, taken) ?? '',
    participant,
  };
}

/** Each item's set size in the marginal arm, if every item has been seen there. */
function marginalSizes(arms: Categorical, items: Categorical, sizes: Int32Array): Float64Array | undefined {
  const marginal = arms.levels.findIndex((name, arm) => arm > 0 && armKey(name) === 'marginal');
  const byItem = new Float64Array(items.levels.length).fill(NaN);
  arms.codes.forEach((arm, row) => arm === marginal && (byItem[items.codes[row]] = sizes[row]));
  return byItem.includes(NaN) ? undefined : Float64Array.from(items.codes, (item) => byItem[item]);
}

export async function readLog(table: Table, options: ImpactOptions): Promise<DecisionLog> {
  const roles = findRoles(table, options);
  const [model, repeat] = [MODEL, REPEAT].map((each) => findColumn(table, each, undefined, Object.values(roles)) ?? '');
  const present = (...columns: string[]) => columns.filter((column) => column !== '');
  const text = present(roles.item, roles.arm, roles.label, roles.answer, roles.sets, roles.participant, model);
  const numbers = present(roles.difficulty);
  const rowRoles = { group: options.group, bands: options.bands, banded: options.banded, split: '', unit: '' };
  const facts = await readRowFacts(table, rowRoles, { text, numbers, taken: present(repeat) });
  const items = await keyColumn(table, roles.item);
  const arms = orderArms(await filledColumn(table, roles.arm), table.name, options.control);
  const label = await filledColumn(table, roles.label);
  const participants = roles.participant ? await keyColumn(table, roles.participant) : undefined;
  const [answer, sets] = [await textColumn(table, roles.answer), await textColumn(table, roles.sets)];
  const { scored, findings } = scoreDecisions(
    table.name,
    { arm: arms.codes, label, answer, sets, matched: model !== '' },
    options.labels,
  );
  const [stated] = await readNumbers(table, numbers);
  const { group, bands, banded } = facts.roles;
  return {
    decisions: {
      ...scored,
      arms: arms.levels.length,
      groups: facts.groups.levels.length,
      arm: arms.codes,
      group: facts.groups.codes,
      item: items.codes,
      participant: participants?.codes,
      difficulty: stated ?? marginalSizes(arms, items, scored.size),
    },
    arms: arms.levels,
    groups: facts.groups.levels,
    models: present(...(await textColumn(table, model)).levels),
    findings: [...facts.findings, ...findings],
    roles: { ...roles, group, bands, banded, control: arms.levels[0] },
  };
}
