// Why an analysis could not run, with the ways on from there.
import type { Controls, Preview } from '../../engine/core/messages.js';
import type { Problem } from '../../engine/core/problem.js';
import { count } from '../../engine/core/words.js';
import { rolePicker } from '../dom/role-picker.js';
import { action, element, heading, note, type Sections } from '../sections.js';

interface Stopped {
  /** Without one, the reader has asked to see the columns. */
  problem?: Problem;
  preview?: Preview;
  controls?: Controls;
}

function explained({ code, message, places = [], question }: Problem): Sections {
  const lines = places.filter(({ line }) => line !== undefined);
  return [
    // A question ends with the flag to add, and here the picker stands in for that.
    note(
      question ? message.replace(/\. (Add|Choose one, as in) --.*$/, '.') : message,
      question || code === 'cancelled' ? 'info' : 'error',
    ),
    ...lines.map((place) => action(`Go to line ${count(place.line ?? 0)}`, 'reveal', place)),
    code === 'internal' && action('Show the log', 'log'),
    question ? action('See which analyses suit this file', 'suggest') : action('Run again', 'options', {}),
  ];
}

export default function screen({ problem, preview, controls }: Stopped): Sections {
  const picker = preview &&
    controls && [
      heading('Which column is which?'),
      note('These are the first rows. Give a role to the columns that have one; Fairset infers the rest.'),
      element((host) => rolePicker(preview, controls, host)),
    ];
  return [...(problem ? explained(problem) : []), ...(picker ?? [])];
}
