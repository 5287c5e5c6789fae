import type { RunProgress } from './model-run.js';

export interface Progress {
  /** What is happening, such as "Reading wages.csv". */
  stage: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
  /** Why a model's server is holding things up. It changes once a minute at most, so it can be printed. */
  notice?: string;
  /** While a model is being asked. */
  run?: RunProgress;
}
