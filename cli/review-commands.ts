import type { Command } from 'commander';
import type * as Actions from './review-actions.js';

const examples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  fairset ${line}`).join('\n')}`;
const OLD = 'samples/review/v1.fairset.json';
const NEW = 'samples/review/v2.fairset.json';
const PROJECT = 'The folder whose files the report may read. Default: its Git repository, or else the current folder.';

/** The work loads only when its command runs. */
const run =
  (name: keyof typeof Actions) =>
  async (...given: unknown[]) => {
    const command = given.at(-1) as Command;
    await (await import('./review-actions.js'))[name](command.args, command.opts());
  };

const withOutput = (command: Command) =>
  command
    .option('--json', 'Print the result as JSON instead of tables.')
    .option('--markdown', 'Print the result as Markdown, for a pull request comment.')
    .option('--out <file>', 'Save the result as .md, .html or .json.')
    .option('--details', 'Print every table, and every row of each.');

export function addReviewCommands(program: Command): void {
  withOutput(program.command('diff'))
    .description('What changed between two reports, and is it more than noise?')
    .argument('<old>', 'The earlier report. Given alone, it is compared with its own committed version.')
    .argument('[new]', 'The later report, of the same analysis.')
    .option('--base <revision>', 'The Git branch, tag or commit that a lone report is compared with. Default: HEAD.')
    .addHelpText('after', examples(`diff ${OLD} ${NEW}`, `diff ${OLD} ${NEW} --out comparison.html`))
    .action(run('diff'));
  withOutput(program.command('verify'))
    .description('Does a rerun give the same report? Exits with 1 if the input changed or the figures differ.')
    .argument('<report>', 'The report to rerun.')
    .option('--project <folder>', PROJECT)
    .addHelpText('after', examples(`verify ${OLD}`))
    .action(run('verify'));
  withOutput(program.command('check'))
    .description("Is a report within a policy's limits? Exits with 1 if not, and 3 if undecided.")
    .argument('<report>', 'The report to check.')
    .option('--policy <file>', 'The policy. Default: the nearest fairset.policy.json, beside the report or above it.')
    .addHelpText(
      'after',
      examples(`check ${OLD}`, `check ${OLD} --policy samples/review/fairset.policy.json --markdown`),
    )
    .action(run('check'));
  program
    .command('policy')
    .description('Draft a policy whose limits a report meets today.')
    .argument('<report>', 'The report to start from.')
    .option('--method <name>', 'The method to limit. Default: the recommended one.')
    .option('--out <file>', 'Save the draft, unless the file exists.')
    .addHelpText('after', examples(`policy ${OLD} --method marginal`))
    .action(run('policy'));
  withOutput(program.command('export'))
    .description('Print a saved report, or save it as Markdown or HTML, or one of its tables as CSV.')
    .argument('<report>', 'The report to read.')
    .option('--table <name>', 'The table that --out FILE.csv saves. Default: the first.')
    .addHelpText(
      'after',
      examples(`export ${OLD}`, `export ${OLD} --out audit.html`, `export ${OLD} --table groups --out groups.csv`),
    )
    .action(run('exported'));
}
