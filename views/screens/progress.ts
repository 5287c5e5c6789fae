// What a running cell is doing.
import type { Progress } from '../../engine/core/progress.js';
import { h } from '../dom/h.js';
import { element, type Sections } from '../index.js';
import { progressSections } from './model-run.js';

export default ({ stage, fraction, run }: Progress): Sections => [
  element(() =>
    h(
      'p',
      { role: 'status' },
      h('progress', {
        value: fraction,
        'aria-label': 'Progress',
        style: 'margin-right: 1em; accent-color: var(--accent)',
      }),
      stage,
    ),
  ),
  ...(run ? progressSections(run) : []),
];
