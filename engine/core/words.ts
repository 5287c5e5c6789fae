/** Thousands are marked the same way in every locale, so that a report's bytes are too. */
export const count = (n: number): string => String(Math.round(n)).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (n: number, one: string, many = `${one}s`): string => `${count(n)} ${n === 1 ? one : many}`;

export const percent = (rate: number, digits = 1): string => `${(100 * rate).toFixed(digits)}%`;

/** "a, b and c", or "a, b, c and 4 more". */
export function listOf(names: readonly string[], most = 5): string {
  const shown = names.length > most ? [...names.slice(0, most), `${count(names.length - most)} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown[shown.length - 1]}`;
}

export const quoted = (name: string): string => `"${name}"`;

/** `minGroup` as a user types it on the command line. */
export const flagOf = (option: string): string => `--${option.replace(/[A-Z]/g, (c) => `-${c.toLowerCase()}`)}`;

/** The coverage that α aims at: "90%", "99.5%". */
export const targetOf = (alpha: number): string => `${Number((100 * (1 - alpha)).toPrecision(10))}%`;

/** A p-value or q-value in a sentence, with its sign. */
export const chanceText = (p: number): string => (p < 0.001 ? '< 0.001' : `= ${Number(p.toPrecision(2))}`);

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;

export const wordsOf = (text: string): string[] => text.normalize().toLowerCase().match(WORD) ?? [];
