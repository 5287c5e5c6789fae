import { flagOf } from './words.js';

/** An option named in a message, with the value to give it, if any. */
export function mention(option: string, value?: string | number | boolean | readonly (string | number)[]): string {
  if (value === undefined || value === true) return flagOf(option);
  if (value === false) return flagOf(option).replace('--', '--no-');
  return `${flagOf(option)} ${value === '' ? '""' : [value].flat().join(',')}`;
}
