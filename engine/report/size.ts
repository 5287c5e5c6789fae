import { InputError } from '../core/problem.js';

const MOST_MEGABYTES = 50;

export function refuseOversized(size: number, name: string): void {
  if (size <= MOST_MEGABYTES * 1e6) return;
  const found = `${name} is ${Math.ceil(size / 1e6)} MB, and Fairset opens reports of up to ${MOST_MEGABYTES} MB.`;
  throw new InputError('report-too-large', `${found} If it is a report, make it with fewer groups or methods.`);
}
