import type { SetMethod } from '../method.js';
import { adaptiveLevel } from './adaptive-level.js';
import { averageK } from './average-k.js';
import { backward } from './backward.js';
import { classConditional } from './class-conditional.js';
import { groupClustered, labelClustered } from './clustered.js';
import { equalSizeBlind } from './equal-size-blind.js';
import { equalSize } from './equal-size.js';
import { guarded } from './guarded.js';
import { labelWeighted } from './label-weighted.js';
import { localized } from './localized.js';
import { marginal } from './marginal.js';
import { mondrianClass } from './mondrian-class.js';
import { mondrian } from './mondrian.js';

/** Simplest first: the recommendation settles a tie by this order. */
const methods = {
  marginal,
  guarded,
  'class-conditional': classConditional,
  mondrian,
  'mondrian-class': mondrianClass,
  'label-clustered': labelClustered,
  'group-clustered': groupClustered,
  backward,
  'average-k': averageK,
  'label-weighted': labelWeighted,
  'equal-size': equalSize,
  'equal-size-blind': equalSizeBlind,
  'adaptive-level': adaptiveLevel,
  localized,
};

export type MethodName = keyof typeof methods;
export const METHODS: Record<MethodName, SetMethod> = methods;
export const METHOD_NAMES = Object.keys(METHODS) as [MethodName, ...MethodName[]];
