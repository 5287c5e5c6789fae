import * as z from 'zod';
import { eitherOptions } from '../shared/read-either.js';
import { samplingOptions } from '../shared/splitting.js';
import { about, columnOption, countOption } from '../options.js';

const { group, alpha, score, time, ...others } = eitherOptions;

export const options = z.strictObject({
  group,
  alpha,
  report: about(
    z.string().optional(),
    'Report',
    'A saved audit. Its calibration is the one watched, each group and class is held to its coverage there, and an alarm exits 1.',
    { names: 'file' },
  ),
  method: about(
    z.string().optional(),
    'Method',
    "The report's method that was shipped. Unless set, the one that it recommends.",
  ),
  sets: columnOption('Sets', 'A column of the sets that were served, to watch as they are.', { off: '' }),
  count: countOption,
  weight: samplingOptions.weight,
  calibrateUntil: about(
    z.string().optional(),
    'Calibrate until',
    'Rows before this time calibrate, and the rest are watched. Unless set, the calibration rows do, or else the earliest fifth.',
    { control: true },
  ),
  window: about(
    z.int().min(10).max(1_000_000).optional(),
    'Window',
    'The rows in each window: 200 unless set, or more if that would make over 200 windows.',
    { control: true },
  ),
  time: time.meta({
    ...time.meta(),
    description: "The column that holds the time. With none, the file's own order is used.",
  }),
  horizon: about(
    z.int().min(1).optional(),
    'Horizon',
    'How many windows you plan to watch; false alarms are held to 5% over them. Unless set, any number with a report, and else those in the file, and at least 12.',
  ),
  perGroup: about(z.boolean().default(false), 'Per group', 'Gives each group a threshold of its own.'),
  against: about(
    z.enum(['start', 'target']).default('start'),
    'Hold groups to',
    'With no report, whether a group that shares a threshold is held to its own coverage at the start, or to the target.',
    { off: 'target' },
  ),
  gamma: about(
    z.number().gt(0).max(1).optional(),
    'γ',
    'How far ACI moves α after each row: 0.01 unless set. Larger follows faster, and is noisier.',
  ),
  recent: about(
    z.int().min(10).max(100_000).optional(),
    'Recent scores',
    "Takes ACI's thresholds from the latest so many scores, instead of from the calibration rows.",
  ),
  score: score.meta({ ...score.meta(), control: false }),
  ...others,
});

export type MonitorOptions = z.output<typeof options>;
