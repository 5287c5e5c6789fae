// Intervals take the thresholds of marginal and Mondrian sets, on the score of apply/bounds.ts.
import type { IntervalMethod } from '../method.js';
import { marginal } from '../methods/marginal.js';
import { mondrian } from '../methods/mondrian.js';
import { cvPlus } from './cv-plus.js';

const methods = {
  split: {
    ...marginal,
    basis: 'point',
    guarantee: (coverage) =>
      `At least ${coverage} coverage over all rows. Nothing for any one group: one width for all under-covers the noisier ones.`,
  },
  'split-mondrian': {
    ...mondrian,
    basis: 'point',
    guarantee: (coverage) =>
      `At least ${coverage} coverage in every group. Nothing about width: noisier groups get wider intervals.`,
  },
  cqr: {
    ...marginal,
    basis: 'quantiles',
    guarantee: (coverage) =>
      `At least ${coverage} coverage over all rows. Widths follow the quantile model, which often evens out coverage but promises nothing for any one group.`,
  },
  'cqr-mondrian': {
    ...mondrian,
    basis: 'quantiles',
    guarantee: (coverage) =>
      `At least ${coverage} coverage in every group. Nothing about width, nor for parts of a group.`,
  },
  'cv-plus': cvPlus,
  pooled: {
    ...marginal,
    basis: 'point',
    covers: 'nothing',
    outOfFold: true,
    guarantee: (coverage) =>
      `No guarantee. It is near ${coverage} coverage if the final model errs as the fold models did.`,
  },
} satisfies Record<string, IntervalMethod>;

export type IntervalMethodName = keyof typeof methods;
export const INTERVAL_METHODS: Record<IntervalMethodName, IntervalMethod> = methods;
export const INTERVAL_METHOD_NAMES = Object.keys(methods) as [IntervalMethodName, ...IntervalMethodName[]];
