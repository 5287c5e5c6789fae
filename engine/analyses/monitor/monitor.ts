import { count } from '../../core/words.js';
import { answered } from '../../report/report.js';
import { defineAnalysis } from '../analysis.js';
import { options } from './options.js';
import { refitLog } from './refit.js';
import { shippedLog } from './shipped.js';
import { monitorTables } from './tables.js';
import { watchLog } from './watch.js';
import { monitorAnswer, monitorFindings } from './words.js';

export default defineAnalysis({
  title: 'Monitor Coverage over Time',
  question: 'Does the coverage still hold?',
  input: 'table',
  needs: [['probabilities', 'forecasts', 'sets']],
  examples: [
    'monitor samples/flights_drift.csv --calibrate-until 2013-03-01',
    'monitor samples/flights_drift.csv --calibrate-until 2013-03-01 --group origin --per-group --window 400',
    'monitor samples/review/v1.csv --report samples/review/v1.fairset.json',
  ],
  options,
  declines: { folds: 'it tests later rows against earlier ones, and folds would mix them' },
  async run(inputs, given, { progress }) {
    const log = await (given.report || given.sets || given.count ? shippedLog : refitLog)(inputs, given);
    progress({ stage: 'Following the rows through time' });
    const watch = watchLog(log, given);
    const { window, horizon } = watch;
    const span = horizon ? `in ${count(horizon)} windows` : 'however long the log grows';
    const alarms = `While rows are independent and like those ${log.origin}, the chance of any false alarm is at most 5%, ${span}.`;
    return {
      ...answered(monitorAnswer(log, watch)),
      options: { ...log.options, window, horizon },
      findings: [...log.findings, ...monitorFindings(log, watch)],
      guarantees: [...log.guarantees, { method: 'the alarms', text: alarms }],
      tables: monitorTables(log, watch),
    };
  },
  exitStatus: ({ options: { report }, findings }) =>
    +(!!report && findings.some(({ code }) => code === 'alarm' || code === 'size-drift')),
});
