import { relative, resolve, sep } from 'node:path';
import type { Report } from '../report/report.js';

/** A report, and the folder that its paths start from. */
export interface Outcome {
  report: Report;
  folder: string;
}

/** The absolute paths of a report's inputs. */
export const inputPaths = ({ report, folder }: Outcome): string[] =>
  report.inputs.flatMap(({ path }) => (path === null ? [] : [resolve(folder, path)]));

/** The way from a folder to a file, with forward slashes, so that it can be stored. */
export const portablePath = (folder: string, file: string): string => relative(folder, file).split(sep).join('/');

/** The same report, with its paths starting from the folder `to`. */
export function relocate({ report, folder }: Outcome, to: string): Outcome {
  const options = { ...report.options };
  const inputs = report.inputs.map((input) => {
    if (input.path === null) return input;
    const path = portablePath(to, resolve(folder, input.path));
    if (input.option) options[input.option] = path;
    return { ...input, path };
  });
  return { report: { ...report, inputs, options }, folder: to };
}
