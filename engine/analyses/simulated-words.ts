// What every report says of a log that the simulated model wrote.
import { warning } from '../core/finding.js';

export const isSimulatedModel = (name: string): boolean => /^simulated($|[^a-z])/i.test(name);

export const SIMULATED_ANSWERS = 'These answers are simulated, and no evidence about any real model.';

export const SIMULATED_LOG = warning(
  'simulated',
  'The log holds simulated answers. They show how the analysis works, and are no evidence about people or any real model.',
);
