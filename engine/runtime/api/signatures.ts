// How an analysis reads as a function, for the package's types, the snippets, completions and hovers alike.
import { inJavaScript, spelled } from '../../core/mention.js';
import type { AnalysisInfo, OptionInfo } from '../../core/request.js';

export { functionName } from '../../core/notebook.js';

export function optionType({ type, choices, list }: OptionInfo): string {
  const one = choices?.map((choice) => JSON.stringify(choice)).join(' | ') ?? type.replace('integer', 'number');
  return list ? `${one} | readonly ${choices ? `(${one})` : one}[]` : one;
}

export function optionHelp(option: OptionInfo): string {
  const { help } = spelled(option, inJavaScript);
  return option.default === undefined ? help : `${help} Default: ${JSON.stringify(option.default)}.`;
}

export function parameters({ input }: AnalysisInfo, options = 'Options'): string {
  const first = { table: 'data: Data, ', tables: 'data: readonly Data[], ', study: 'studyOrData: Data, ', none: '' }[
    input
  ];
  return `${first}options?: ${options}${input === 'study' ? ' & RunOptions' : ''}, settings?: Settings`;
}
