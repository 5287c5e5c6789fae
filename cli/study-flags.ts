import { type Command, InvalidArgumentError, Option } from 'commander';
import { SERVER_PROVIDERS, type Tokens } from '../engine/core/model-run.js';

function amount(text: string): number {
  if (!/^\$?(\d+\.?\d*|\.\d+)$/.test(text.trim())) throw new InvalidArgumentError('It must be a number, 0 or more.');
  return Number(text.replace('$', ''));
}

function price(text: string): Tokens {
  const parts = text.split(',');
  if (parts.length !== 2) throw new InvalidArgumentError('Give two numbers, such as 0.15,0.60.');
  return { input: amount(parts[0]), output: amount(parts[1]) };
}

/** What a study takes besides its own options. */
export function addStudyFlags(command: Command): void {
  command
    .optionsGroup('The model and the run:')
    .option('--model <name>', 'The model to ask. "simulated" needs no server and no key.')
    .option('--base-url <url>', 'The address of its server, such as http://localhost:11434/v1.')
    .addOption(
      new Option('--provider <name>', 'The interface that the server speaks, if not the first of these.').choices(
        SERVER_PROVIDERS,
      ),
    )
    .option('--key-env <variable>', 'The environment variable that holds the key for this server.')
    .option('--embedding-model <name>', 'A model of the same server, for a study that uses embeddings.')
    .option('--price <in,out>', 'Dollars for a million input tokens and for a million output tokens.', price)
    .option('--concurrency <number>', 'The most calls at once. Default: 8.', amount)
    .option('--max-calls <number>', 'Stop after so many new calls.', amount)
    .option('--max-cost <dollars>', 'Stop before the study has cost this much, earlier runs included.', amount)
    .option('--log <file>', 'Where the decision log goes. Default: beside the study file or table.')
    .option('--workspace <folder>', 'The folder within which the study may read. Default: its repository.')
    .option('-y, --yes', 'Accept the estimate without asking.');
}
