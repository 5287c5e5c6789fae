#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../package.json';
import { toProblem } from '../engine/core/problem.js';
import { readCatalog } from '../engine/runtime/catalog.js';
import { addAnalysisCommand } from './analysis-command.js';
import { addPredictCommand } from './predict-command.js';
import { addReviewCommands } from './review-commands.js';
import { addStudyCommand } from './study-command.js';
import { printable } from './terminal.js';

const BAD_INPUT = 2;

const program = new Command('fairset')
  .description('Do conformal prediction sets treat groups fairly? Every gap comes with its interval and noise floor.')
  .version(version)
  .exitOverride()
  .addHelpText(
    'after',
    `
Examples:
  fairset audit samples/wages.csv --group parttime
  fairset audit samples/wages.csv --group parttime --out wages.fairset.json
  fairset audit --help`,
  );
for (const info of readCatalog(import.meta.dirname)) {
  // Only the command that is named needs its flags, and hundreds of others would slow every start.
  const needed = process.argv.includes(info.name) ? info : { ...info, options: [] };
  (info.input === 'study' ? addStudyCommand : addAnalysisCommand)(program, needed);
}
addPredictCommand(program);
addReviewCommands(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : BAD_INPUT));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else {
    console.error(
      process.env.FAIRSET_DEBUG ? error : `fairset: ${toProblem(error).message.split('\n').map(printable).join('\n')}`,
    );
    process.exitCode = BAD_INPUT;
  }
}
