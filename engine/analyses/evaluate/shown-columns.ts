// What the model may see of a row.
import { type Categorical, NO_LABEL } from '../../core/columns.js';
import { type Finding, info, thoseFound, warning } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { InputError } from '../../core/problem.js';
import { listOf, quoted } from '../../core/words.js';
import { featureColumns } from '../../inputs/features.js';
import type { ReadPredictions } from '../../inputs/read-predictions.js';
import { givenColumn } from '../../inputs/roles/find.js';
import { holdsNumberLists, isIdentifier, isPrediction, profileOf } from '../../inputs/roles/kinds.js';
import type { Table } from '../../tables/table.js';
import type { EvaluateOptions } from './options.js';
import { checkTemplates, templateUses } from './prompt.js';

export interface Shown {
  /** The columns that {{item}} lists. */
  fields: string[];
  /** Those, and the columns that the template names. */
  columns: string[];
  /** The column of file paths. A file's name may give its label away, so only the content is sent. */
  media?: string;
  notes: Finding[];
}

const MEDIA_FILE = /\.(png|jpe?g|gif|webp|bmp|tiff?|wav|mp3|flac|ogg|m4a)$/i;

function holdsFiles(table: Table, column: string): boolean {
  const { cells } = profileOf(table, column);
  return cells.length > 0 && cells.every((cell) => MEDIA_FILE.test(cell));
}

function mediaColumn(table: Table, given?: string): string | undefined {
  if (given !== undefined) return given === '' ? undefined : givenColumn(table, 'media', given);
  const candidates = table.columns.filter((column) => holdsFiles(table, column));
  if (candidates.length <= 1) return candidates[0];
  const message = `${table.name} names files in ${listOf(candidates.map(quoted))}. Choose one, as in ${mention('media', candidates[0])}.`;
  throw new InputError('ambiguous-role', message, { question: { option: 'media', candidates } });
}

/** Whether two columns sort the rows in just the same way, as a label's name and its number do. */
function isCopy({ codes }: Categorical, of: Int32Array): boolean {
  const [forth, back] = [new Map<number, number>(), new Map<number, number>()];
  return of.every((code, row) => {
    if (code === NO_LABEL) return true;
    if (!forth.has(code) && !back.has(codes[row])) {
      forth.set(code, codes[row]);
      back.set(codes[row], code);
    }
    return forth.get(code) === codes[row];
  });
}

export async function shownColumns(predictions: ReadPredictions, options: EvaluateOptions): Promise<Shown> {
  const { table, taken, labels, groups, roles } = predictions;
  const group = roles.group ?? [];
  const media = mediaColumn(table, options.media);
  const isSecret = (column: string) =>
    !group.includes(column) &&
    (taken.includes(column) || isPrediction(column) || isIdentifier(column) || holdsFiles(table, column));
  const uses = templateUses(options);
  const listed = options.show?.map((name) => givenColumn(table, 'show', name));
  const named = [...(uses.item ? (listed ?? []) : []), ...uses.columns];
  const secret = named.find((column) => table.columns.includes(column) && isSecret(column));
  if (secret !== undefined) {
    const rule = 'The model never sees labels, predictions, the split, identifiers or file names';
    throw new InputError('hidden-column', `The study shows the column ${quoted(secret)}. ${rule}, so leave it out.`);
  }
  checkTemplates(
    options,
    table.columns.filter((column) => !isSecret(column)),
  );

  const guessed =
    listed || media || !uses.item
      ? []
      : featureColumns(table, undefined, [...taken, ...group]).filter(
          (column) => !isSecret(column) && !holdsNumberLists(table, column),
        );
  const read = [...new Set([...named, ...guessed])];
  const { text } = await table.read({ text: read });
  const copiesOf = (codes: Int32Array) => read.filter((_, i) => isCopy(text[i], codes));
  const [ofLabel, ofGroup] = [copiesOf(labels), copiesOf(groups.codes)];
  const leak = named.find((column) => ofLabel.includes(column));
  if (leak !== undefined) {
    throw new InputError('hidden-column', `The column ${quoted(leak)} is the label under another name. Leave it out.`);
  }
  const withheld = guessed.filter((column) => ofLabel.includes(column) || ofGroup.includes(column));
  const fields = uses.item ? (listed ?? guessed.filter((column) => !withheld.includes(column))) : [];
  const columns = [...new Set([...fields, ...uses.columns])];

  const showsGroup = columns.some((column) => group.includes(column) || ofGroup.includes(column));
  const copies = `Not shown, being the label or the group under another name: ${listOf(withheld.map(quoted))}.`;
  const blind = `The model sees nothing of an item, so without a set it can only guess. Add columns that describe the items, or name them with ${mention('show')}.`;
  const notes = thoseFound([
    withheld.length > 0 && info('copy-withheld', copies),
    showsGroup &&
      info('group-shown', "The model sees each item's group, so a disparity may be its own and not the sets'."),
    columns.length === 0 && !media && warning('nothing-shown', blind),
  ]);
  return { fields, columns, media, notes };
}
