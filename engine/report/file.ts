// A report's or a policy's file, before it is parsed.
import { InputError } from '../core/problem.js';

export const POLICY_FILE = 'fairset.policy.json';

const MOST_MEGABYTES = 50;

export function refuseOversized(size: number, name: string): void {
  if (size <= MOST_MEGABYTES * 1e6) return;
  const found = `${name} is ${Math.ceil(size / 1e6)} MB, and Fairset opens reports of up to ${MOST_MEGABYTES} MB.`;
  throw new InputError('report-too-large', `${found} If it is a report, make it with fewer groups or methods.`);
}

/** Windows PowerShell's `>` writes UTF-16, with a byte-order mark. */
export const decodeText = (bytes: Uint8Array): string =>
  new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8').decode(bytes);
