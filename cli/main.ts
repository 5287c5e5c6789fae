import { inspect } from 'node:util';
import { Command, CommanderError } from 'commander';
import { version } from '../package.json';
import { InputError, toProblem } from '../engine/core/problem.js';
import { readCatalog, readTools } from '../engine/runtime/catalog.js';
import { declareCommand } from './flags.js';
import { addStudyFlags } from './study-flags.js';
import { remark } from './terminal.js';

const BAD_INPUT = 2;
const catalog = readCatalog(import.meta.dirname);

/** Help lists the commands in this order, by what a person wants to do. */
const PURPOSES = {
  'Find out whether a model treats groups fairly:': ['audit', 'intervals', 'parity', 'scan'],
  'Understand why not, and choose what to use:': ['diagnose', 'clusters', 'compare', 'defer', 'risk', 'plan'],
  'Put it to use, and watch it:': ['predict', 'export', 'monitor'],
  'Review a saved report:': ['diff', 'check', 'policy', 'verify'],
  'Study the decisions of people or an LLM:': [
    'evaluate',
    'impact',
    'counterfactual',
    'flips',
    'metric-fair',
    'paired',
  ],
};

const program = new Command('fairset')
  .description('Do conformal prediction sets treat groups fairly? Every gap comes with its interval and noise floor.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text) => remark(text.trimEnd()) })
  .commandsGroup('Other:')
  .helpCommand(true)
  .addHelpText(
    'after',
    `
Examples:
  fairset audit samples/wages.csv --group parttime
  fairset audit samples/wages.csv --group parttime --out wages.fairset.json
  fairset audit --help`,
  );

const listed = Object.values(PURPOSES).flat();
const place = (name: string) => (listed.includes(name) ? listed.indexOf(name) : listed.length);
for (const info of [...catalog, ...readTools(import.meta.dirname)].sort((a, b) => place(a.name) - place(b.name))) {
  const [purpose = 'Other:'] = Object.entries(PURPOSES).find(([, names]) => names.includes(info.name)) ?? [];
  const command = program.command(info.name).description(info.question).helpGroup(purpose);
  // Only the command that is named needs its flags, and hundreds of others would slow every start.
  if (!process.argv.includes(info.name)) continue;
  const isStudy = catalog.some(({ name, input }) => name === info.name && input === 'study');
  declareCommand(command, info);
  if (isStudy) addStudyFlags(command);
  command.allowExcessArguments().action(async () => {
    const extra = info.operands.some(({ many }) => many) ? undefined : command.args[info.operands.length];
    if (extra === undefined)
      return (await import('./run.js')).run(info, isStudy, command.args, command.opts(), catalog);
    const parts = ' To read several files as one table, name their folder, or put a pattern in quotes.';
    const advice = info.operands.some(({ kind }) => kind === 'table') ? parts : '';
    throw new InputError('bad-option', `There are too many arguments for ${info.name}, from ${extra} on.${advice}`);
  });
}

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else {
    remark(process.env.FAIRSET_DEBUG ? inspect(error) : `fairset: ${toProblem(error).message}`);
    process.exitCode = BAD_INPUT;
  }
});
