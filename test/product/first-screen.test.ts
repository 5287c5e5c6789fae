import { expect, it } from 'vitest';
import { fairset, scratch } from '../support/run.js';

it('says once what both the answer and a warning hold', () => {
  const lines = Array.from({ length: 600 }, (_, row) => `${'ab'[row % 2]},${'xyz'[row % 3]},1,0,0`);
  const cwd = scratch({ 'sure.csv': ['group,label,p_x,p_y,p_z', ...lines].join('\n') });
  const screen = fairset(['audit', 'sure.csv'], { cwd }).stdout.replace(/\s+/g, ' ');
  expect(screen).toContain('! Many rows tie');
  expect(screen.match(/Save its probabilities unrounded/g)).toHaveLength(1);
});
