// One JavaScript module with no imports: the calibration, the bundle of one-row.ts, and the function to call.
import type { Outcome } from '../outcome.js';
import type { CodeOptions } from './options.js';
import { comments, literal, ship, type Shipped, template } from './shipped.js';

const setExports = (shipped: Shipped) => `export const CLASSES = [...CALIBRATION.classes];

/**
 * predictSet(probabilities, { group, key }) gives one row's labels, likeliest first.
 * Give its probabilities by class, or in the order of CLASSES.${shipped.needsKey ? ' Each row needs a key of its own.' : ''}
 */
export const predictSet = fairset.setPredictor(CALIBRATION, CALIBRATION.methods[METHOD], ${shipped.needsKey});
${shipped.calibration.columns.logits === undefined ? '' : '\n/** It was calibrated on logits: give predictSet softmax(logits). */\nexport const { softmax } = fairset;\n'}`;

const INTERVAL_EXPORTS = `/** predictInterval({ prediction, scale, lower, upper, group }) gives one row's [lower, upper]. */
export const predictInterval = fairset.intervalPredictor(CALIBRATION, CALIBRATION.methods[METHOD]);
`;

export async function javascriptCode(outcome: Outcome, options: CodeOptions): Promise<string> {
  const shipped = ship(outcome, options.method);
  const { calibration, method, about } = shipped;
  return `// Conformal prediction ${calibration.kind} from a saved calibration. A bad row throws a RangeError.
${comments('//', about)}

const METHOD = ${literal(method)};
const CALIBRATION = ${literal(calibration)};

${await template('one-row.js')}
${calibration.kind === 'sets' ? setExports(shipped) : INTERVAL_EXPORTS}`;
}
