import type { Terms } from '../../conformal/sets/decompose.js';

/** The three sources of a size gap, in words. */
export const PARTS: Record<keyof Terms, { title: string; help: string }> = {
  withinClusters: { title: 'Within clusters', help: 'The groups have different labels within a cluster of labels.' },
  betweenClusters: { title: 'Between clusters', help: 'The groups fall into different clusters of labels.' },
  betweenGroups: {
    title: 'Same label, other group',
    help: 'Rows with the same true label get different sets in the two groups.',
  },
};
