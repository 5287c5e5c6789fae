// Users' text must not move a terminal's cursor, colour it, or turn the text that follows around.

const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** As JSON writes it, so that two names that differ only in such a character still look different. */
const escaped = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** As one line. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (mark) => ('\t\n\r'.includes(mark) ? ' ' : escaped(mark)));

/** With its line breaks. JSON means the same afterwards. */
export const printableLines = (text: string): string =>
  text.replace(/\r\n/g, '\n').replace(UNPRINTABLE, (mark) => (mark === '\n' ? mark : escaped(mark)));
