import { defineAnalysis } from '../analysis.js';
import { options } from './options.js';
import { runMonitor } from './run-monitor.js';

export default defineAnalysis({
  title: 'Monitor Coverage over Time',
  question: 'Does the coverage still hold?',
  input: 'table',
  needs: [['probabilities', 'forecasts', 'sets']],
  examples: [
    'monitor samples/flights_drift.csv --calibrate-until 2013-03-01',
    'monitor samples/flights_drift.csv --calibrate-until 2013-03-01 --group origin --per-group --window 400',
  ],
  options,
  run: runMonitor,
});
