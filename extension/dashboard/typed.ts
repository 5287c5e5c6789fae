// Numbers as people type them into a control.
import { mention } from '../../engine/core/mention.js';
import { InputError } from '../../engine/core/problem.js';
import type { OptionInfo } from '../../engine/core/request.js';

/** Commas between thousands, as in 2,500. */
const GROUPED = /^[1-9]\d{0,2}(,\d{3})+$/;
const DECIMAL_COMMA = /^\d+,\d+%?$/;

const unclear = ({ name }: OptionInfo, question: string) =>
  new InputError('bad-option', `${mention(name)}: ${question}`);

function oneNumber(text: string, option: OptionInfo): number {
  if (GROUPED.test(text) && option.type !== 'integer') {
    throw unclear(
      option,
      `is ${text} meant as ${text.replaceAll(',', '')} or as ${text.replace(',', '.')}? Type it so.`,
    );
  }
  const plain = GROUPED.test(text) ? text.replaceAll(',', '') : text.replace(',', '.');
  // Moving the point, unlike dividing, leaves 7% as exactly 0.07.
  const value = /^[^%]/.test(plain) ? Number(plain.replace(/%$/, 'e-2')) : NaN;
  if (!Number.isFinite(value)) throw unclear(option, `which number is "${text}"? Type one such as 0.05, 5% or 2500.`);
  return value;
}

/** A space or a semicolon always parts two numbers. A bare comma does too, unless it may belong to one number. */
function items(text: string, option: OptionInfo): string[] {
  const words = text.split(/[,;]?\s+|;/).filter(Boolean);
  return words.flatMap((word) => {
    const isDecimal = option.type !== 'integer' && DECIMAL_COMMA.test(word) && /^0,|,0\d/.test(word);
    if (GROUPED.test(word) && (words.length > 1 || word.includes(',0'))) return word.replaceAll(',', '');
    if (isDecimal) return word;
    if (!GROUPED.test(word) && !(option.type !== 'integer' && /^0(,\d+){2,}$/.test(word))) return word.split(',');
    throw unclear(
      option,
      `is ${word} one number or several? Leave out the commas for one, or put a space between several.`,
    );
  });
}

/** The options, with the text that was typed for a number read as the number meant. */
export function withNumbers(given: Record<string, unknown>, options: OptionInfo[]): Record<string, unknown> {
  const read = { ...given };
  for (const option of options.filter(({ type }) => type === 'number' || type === 'integer')) {
    const value = given[option.name];
    if (typeof value !== 'string') continue;
    // No number starts with 0 and two more digits, so the space in "10 000" is inside one.
    const text = value
      .trim()
      .replace(/\s+(?=%)|(?<=\d)\s(?=0\d\d\b)/g, '')
      .replace(/[,;]$/, '');
    read[option.name] = option.list
      ? items(text, option).map((item) => oneNumber(item, option))
      : oneNumber(text, option);
  }
  return read;
}
