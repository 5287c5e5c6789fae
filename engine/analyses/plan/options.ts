import * as z from 'zod';
import { DEFAULT_RISK, DEFAULT_TOLERANCE } from '../../conformal/coverage-law/planner.js';
import { about, alpha } from '../options.js';

export const options = z.strictObject({
  alpha,
  tolerance: about(
    z.array(z.number().min(0.001).lt(1)).min(1).max(20).default([DEFAULT_TOLERANCE]),
    'Tolerance',
    'How far below the target coverage may fall; 0.02 is two points.',
    { control: true },
  ),
  risk: about(
    z.number().min(1e-6).max(0.5).default(DEFAULT_RISK),
    'Risk',
    'The chance that you accept of falling further than that.',
    { control: true },
  ),
  groups: about(
    z.int().min(1).max(20_000).optional(),
    'Groups',
    'How many groups or classes get a threshold each, all protected at once. Unless set, one for each share or row count.',
    { control: true },
  ),
  shares: about(
    z.array(z.number().min(1e-6).max(1)).min(1).max(1000).optional(),
    'Shares',
    "Each group's share of the rows that you collect, to get the total to collect.",
  ),
  rows: about(
    z.array(z.int().min(1).max(1e9)).min(1).max(1000).optional(),
    'Rows in hand',
    'The calibration rows that you have, one count for each group, to see what they give.',
  ),
});

export type PlanOptions = z.output<typeof options>;
