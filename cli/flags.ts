import { type Command, InvalidArgumentError, Option } from 'commander';
import { declined } from '../engine/core/problem.js';
import type { CommandInfo, OptionInfo } from '../engine/core/request.js';
import { flagOf } from '../engine/core/words.js';

const PLACEHOLDERS = ['file', 'folder', 'revision'];

const offFlagOf = (name: string) => flagOf(name).replace('--', '--no-');

function parseValue(text: string, { type }: OptionInfo): unknown {
  if (type === 'string') return text;
  if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** Both forms work, so that a report's options can be typed back in. Help lists the one that changes the default. */
function toSwitches({ name, help, default: preset }: OptionInfo): Option[] {
  return [
    new Option(flagOf(name), help).hideHelp(preset === true),
    new Option(offFlagOf(name), `Turns off: ${help}`).hideHelp(preset !== true),
  ];
}

function toFlag(option: OptionInfo): Option {
  const flag = flagOf(option.name);
  const notes = [
    option.choices && `One ${option.list ? 'or more ' : ''}of ${option.choices.join(', ')}.`,
    option.default !== undefined && `Default: ${[option.default].flat().map(String).join(',')}.`,
  ];
  const word = PLACEHOLDERS.find((word) => word === option.title.toLowerCase()) ?? 'name';
  const placeholder = (option.names ?? (option.type === 'string' ? word : 'number')) + (option.list ? 's' : '');
  return new Option(`${flag} <${placeholder}>`, [option.help, ...notes].filter(Boolean).join(' ')).argParser(
    (text: string, earlier: unknown) => {
      if (!option.list) return parseValue(text, option);
      const items = text === '' ? [] : text.split(',').map((item) => parseValue(item.trim(), option));
      return [...((earlier as unknown[] | undefined) ?? []), ...items];
    },
  );
}

/** Gives a command its operands, a flag for each option, the output flags and the examples. */
export function declareCommand(command: Command, info: CommandInfo): void {
  for (const { name, help, optional, many } of info.operands) {
    command.argument(optional ? `[${name}]` : `<${name}${many ? '...' : ''}>`, help);
  }
  for (const option of info.options.filter(({ type }) => type !== 'object')) {
    for (const flag of option.type === 'boolean' ? toSwitches(option) : [toFlag(option)]) command.addOption(flag);
  }
  for (const [name, reason] of Object.entries(info.declines ?? {})) {
    command.addOption(new Option(`${flagOf(name)} [value]`).hideHelp()).on(`option:${flagOf(name).slice(2)}`, () => {
      throw declined(info.name, name, reason);
    });
  }
  command.addHelpText('after', `\nExamples:\n${info.examples.map((example) => `  fairset ${example}`).join('\n')}`);
  if (info.gives !== 'report') return;
  command
    .option('--details', 'Print everything: each table, row and finding, and the options used.')
    .option('--json', 'Print the report as JSON.')
    .option('--markdown', 'Print the report as Markdown, as for a pull request comment.');
  if (!savesByItself(info)) command.option('--out <file>', 'Save the report as .fairset.json, .md or .html.');
}

export const savesByItself = ({ options }: CommandInfo): boolean => options.some(({ name }) => name === 'out');
