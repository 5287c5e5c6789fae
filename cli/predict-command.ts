import type { Command } from 'commander';
import { plural } from '../engine/core/words.js';
import { printable, withProgressLine } from './terminal.js';

const addNames = (text: string, earlier: string[] = []) => [...earlier, ...text.split(',').map((name) => name.trim())];

async function run(reportPath: string, path: string, { out, ...options }: { out?: string }): Promise<void> {
  const { predictFromFiles, predictionToCsv, savePrediction } = await import('../engine/runtime/predict-files.js');
  const { prediction, read } = await withProgressLine((progress) =>
    predictFromFiles(reportPath, path, options, { progress }),
  );
  // Standard output may be the CSV, so everything else goes beside it.
  for (const { level, text } of prediction.findings)
    console.error(`${level === 'info' ? '-' : '!'} ${printable(text)}`);
  if (out === undefined) {
    if (!('method' in options))
      console.error(`- The method is ${printable(prediction.method)}. --method names another.`);
    return void process.stdout.write(await predictionToCsv(prediction));
  }
  await savePrediction(prediction, out, read);
  console.log(`Saved ${plural(prediction.rows, 'row')} to ${out}, by the method ${prediction.method}.`);
}

export function addPredictCommand(program: Command): void {
  program
    .command('predict')
    .description("Makes sets or intervals for new rows, from a saved report's calibration.")
    .argument('<report>', 'A report saved by audit, intervals or defer.')
    .argument('<file>', "The new rows, with columns named as in the report's input. They need no label.")
    .option('--method <name>', 'The method to use. Default: the one that the report recommends.')
    .option('--out <file>', 'Save the rows as CSV instead of printing them, or the sets as an .npy matrix of booleans.')
    .option('--group <columns>', "The group columns, if they are not named as in the report's input.", addNames)
    .option('--probabilities <prefix|file>', 'The prefix of the probability columns, or an .npy or .npz file.')
    .option('--logits <prefix|file>', 'Like --probabilities, for logits.')
    .option('--classes <names>', 'Names the columns of a matrix, in order.', addNames)
    .addHelpText(
      'after',
      `
Examples:
  fairset audit samples/wages.csv --group parttime --out wages.fairset.json
  fairset predict wages.fairset.json samples/wages.csv --method equal-size --out sets.csv`,
    )
    .action(run);
}
