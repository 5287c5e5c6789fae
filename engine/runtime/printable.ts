// Users' text must not move a terminal's cursor, colour it, or turn the text that follows around.
import { eastAsianWidth } from 'get-east-asian-width';

const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** As JSON writes it, so that two names that differ only in such a character still look different. */
const escaped = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** As one line. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (mark) => ('\t\n\r'.includes(mark) ? ' ' : escaped(mark)));

/** With its line breaks. JSON means the same afterwards. */
export const printableLines = (text: string): string =>
  text.replace(/\r\n/g, '\n').replace(UNPRINTABLE, (mark) => (mark === '\n' ? mark : escaped(mark)));

/** How many of a terminal's columns printable text takes. */
export function columnsOf(text: string): number {
  let columns = 0;
  for (const letter of text) {
    columns += letter < '\u0300' ? 1 : /[\p{Mn}\p{Cf}]/u.test(letter) ? 0 : eastAsianWidth(letter.codePointAt(0)!);
  }
  return columns;
}
