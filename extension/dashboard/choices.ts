import * as vscode from 'vscode';
import type { Controls } from '../../engine/core/messages.js';
import type { AnalysisInfo } from '../../engine/core/request.js';
import { isRoleOption } from '../../engine/core/roles.js';

export type Options = Record<string, unknown>;

/** Options that mean nothing once the groups come from another column. */
const OF_THE_OLD_GROUPS = { pair: null, bands: null, banded: null };

/** A dashboard's options: what the user has set, what the last report made of the rest, and the file's own roles. */
export class Choices {
  readonly #info: AnalysisInfo;
  readonly #memory: vscode.Memento;
  readonly #uri?: vscode.Uri;
  /** Undefined until the file's columns are known, since remembered roles are checked against them. */
  #given?: Options;
  #resolved: Options = {};

  constructor(info: AnalysisInfo, memory: vscode.Memento, uri?: vscode.Uri) {
    [this.#info, this.#memory, this.#uri] = [info, memory, uri];
  }

  /** What to run with. Resolved values are left out: many hold only for the score or the group that they came from. */
  forRun(columns: readonly string[] = []): Options {
    return (this.#given ??= { ...this.#fromSettings(), ...this.#recalled(columns) });
  }

  get given(): Options {
    return this.#given ?? {};
  }

  replace(options: Options | undefined): void {
    [this.#given, this.#resolved] = [options, {}];
  }

  /** `null` unsets an option. */
  change(asked: Options): void {
    const changes = 'group' in asked ? { ...OF_THE_OLD_GROUPS, ...asked } : asked;
    this.#given = Object.fromEntries(
      Object.entries({ ...this.#given, ...changes }).filter(([, value]) => value !== null),
    );
    for (const name of Object.keys(changes)) delete this.#resolved[name];
  }

  /** Takes note of a run that worked: only such roles are worth remembering. */
  confirm(resolved: Options): void {
    this.#resolved = { ...resolved };
    this.#remember();
  }

  reset(): void {
    this.replace(undefined);
    this.#remember();
  }

  controls(columns: readonly string[] = []): Controls {
    const { options } = this.#info;
    const defaults = Object.fromEntries(options.map((option) => [option.name, option.default]));
    return { options, columns, values: { ...defaults, ...this.#resolved, ...this.#given } };
  }

  /** Those that another analysis takes too. */
  sharedWith(other?: AnalysisInfo): Options {
    return Object.fromEntries(
      Object.entries(this.given).filter(([name]) => other?.options.some((option) => option.name === name)),
    );
  }

  #fromSettings(): Options {
    const settings = vscode.workspace.getConfiguration('fairset', this.#uri);
    const alpha = settings.get('alpha');
    const applies = this.#info.options.some(({ name }) => name === 'alpha');
    return applies && alpha !== settings.inspect('alpha')?.defaultValue ? { alpha } : {};
  }

  get #key(): string {
    return `roles ${this.#uri?.toString()}`;
  }

  #recalled(columns: readonly string[]): Options {
    const stored = this.#memory.get<Options>(this.#key, {});
    const exists = (value: unknown) => [value].flat().every((name) => name === '' || columns.includes(name as string));
    const usable = this.#info.options.filter(
      ({ name, names }) => name in stored && (names !== 'column' || exists(stored[name])),
    );
    return Object.fromEntries(usable.map(({ name }) => [name, stored[name]]));
  }

  #remember(): void {
    // The next untitled document of this name holds other data.
    if (!this.#uri || this.#uri.scheme === 'untitled') return;
    const before = this.#memory.get<Options>(this.#key, {});
    const own = Object.fromEntries(this.#info.options.filter(isRoleOption).map(({ name }) => [name, this.given[name]]));
    const stored = JSON.stringify({ ...before, ...own });
    if (stored !== JSON.stringify(before)) void this.#memory.update(this.#key, JSON.parse(stored));
  }
}
