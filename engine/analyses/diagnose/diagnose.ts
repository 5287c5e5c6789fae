import { defineAnalysis } from '../analysis.js';
import { options } from './options.js';
import { runDiagnostics } from './run-diagnostics.js';

export default defineAnalysis({
  title: 'Diagnose Coverage',
  question: 'Who is under-covered, and is it ready to ship?',
  input: 'table',
  needs: [['probabilities', 'forecasts', 'sets']],
  examples: [
    'diagnose samples/wages.csv --group parttime',
    'diagnose samples/wages.csv --group parttime --methods mondrian --target group --features education,experience',
    'diagnose samples/earnings_intervals.csv --group gender --methods split,cqr',
  ],
  options,
  run: runDiagnostics,
});
