import { createHash } from 'node:crypto';
import * as vscode from 'vscode';
import type { Controls } from '../../engine/core/messages.js';
import type { AnalysisInfo, OptionInfo } from '../../engine/core/request.js';
import { familyColumns, isPrefixOption, isRoleOption } from '../../engine/core/roles.js';
import type { Options } from '../services.js';
import { withNumbers } from './typed.js';

/** Options that mean nothing once the groups come from another column. */
const OF_THE_OLD_GROUPS = { pair: null, bands: null, banded: null };

const rolesKey = (uri?: vscode.Uri) => `roles ${uri?.toString()}`;
const columnsKey = (uri?: vscode.Uri) => `columns ${uri?.toString()}`;
const fingerprint = (columns: readonly string[]) =>
  createHash('sha256').update(JSON.stringify(columns)).digest('base64');

/** Whether a role that was set for a file still holds now that the file has other columns. */
function stillHolds(option: OptionInfo, value: unknown, columns: readonly string[]): boolean {
  const names = [value].flat() as string[];
  if (isPrefixOption(option))
    return names.every((name) => /\.np[yz]$/i.test(name) || familyColumns(name, columns).length > 0);
  if (option.name === 'where') return names.every((name) => columns.some((column) => name.startsWith(`${column}=`)));
  if (option.names === 'column') return names.every((name) => name === '' || columns.includes(name));
  return !['classes', 'percent', 'outOf'].includes(option.name);
}

/** The roles that were set by hand for a file, in any analysis. */
export const rememberedRoles = (memory: vscode.Memento, uri?: vscode.Uri): Options => memory.get(rolesKey(uri), {});

/** Those of the options that an analysis takes. */
export const takenBy = (info: AnalysisInfo | undefined, options: Options): Options =>
  Object.fromEntries(Object.entries(options).filter(([name]) => info?.options.some((option) => option.name === name)));

export interface KeptChoices {
  given?: Options;
  columns?: string;
}

/** A dashboard's options: what the user has set, what the last report made of the rest, and the file's own roles. */
export class DashboardChoices {
  readonly #info: AnalysisInfo;
  readonly #memory: vscode.Memento;
  readonly #uri?: vscode.Uri;
  /** Undefined until the first run, which starts from the settings and the remembered roles. */
  #given?: Options;
  #resolved: Options = {};
  /** Those of the file when the roles were set. */
  #columns?: string;

  constructor(info: AnalysisInfo, memory: vscode.Memento, uri?: vscode.Uri) {
    [this.#info, this.#memory, this.#uri] = [info, memory, uri];
  }

  /** What to run with. Resolved values are left out: many hold only for the score or the group that they came from. */
  forRun(columns: readonly string[] = []): Options {
    const { options } = this.#info;
    if (!this.#given) {
      const remembered = rememberedRoles(this.#memory, this.#uri);
      this.#given = { ...this.#fromSettings(), ...takenBy(this.#info, remembered) };
      this.#columns = this.#memory.get(columnsKey(this.#uri), '');
    }
    if (this.#columns !== undefined && this.#columns !== fingerprint(columns)) {
      const stale = options.filter(
        (option) => option.name in this.given && !stillHolds(option, this.given[option.name], columns),
      );
      this.change(Object.fromEntries(stale.map(({ name }) => [name, null])));
      this.#resolved = {};
    }
    this.#columns = fingerprint(columns);
    return withNumbers(this.given, options);
  }

  get given(): Options {
    return this.#given ?? {};
  }

  /** What a dashboard needs to be made again after a reload. */
  get kept(): KeptChoices {
    return { given: this.#given, columns: this.#columns };
  }

  replace({ given, columns }: KeptChoices): void {
    [this.#given, this.#columns, this.#resolved] = [given, columns, {}];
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
    this.replace({});
    this.#remember();
  }

  controls(columns: readonly string[] = []): Controls {
    const { options } = this.#info;
    const defaults = Object.fromEntries(options.map((option) => [option.name, option.default]));
    return { options, columns, values: { ...defaults, ...this.#resolved, ...this.#given } };
  }

  #fromSettings(): Options {
    const settings = vscode.workspace.getConfiguration('fairset', this.#uri);
    const alpha = settings.get('alpha');
    const applies = this.#info.options.some(({ name }) => name === 'alpha');
    return applies && alpha !== settings.inspect('alpha')?.defaultValue ? { alpha } : {};
  }

  #remember(): void {
    // The next untitled document of this name holds other data.
    if (!this.#uri || this.#uri.scheme === 'untitled') return;
    const sameColumns = [undefined, this.#columns].includes(this.#memory.get(columnsKey(this.#uri)));
    const before = rememberedRoles(this.#memory, this.#uri);
    const own = Object.fromEntries(this.#info.options.filter(isRoleOption).map(({ name }) => [name, this.given[name]]));
    // Other analyses' roles were set for the columns that the file had.
    const stored = JSON.stringify({ ...(sameColumns && before), ...own });
    if (stored === JSON.stringify(before) && sameColumns) return;
    void this.#memory.update(rolesKey(this.#uri), JSON.parse(stored));
    void this.#memory.update(columnsKey(this.#uri), this.#columns);
  }
}
