// Why an analysis could not run, with the ways on from there.
import { marked } from '../../engine/core/mention.js';
import type { Controls, Preview } from '../../engine/core/messages.js';
import type { Problem } from '../../engine/core/problem.js';
import { count } from '../../engine/core/words.js';
import { rolePicker } from '../dom/role-picker.js';
import { action, element, heading, note, rerun, type Sections } from '../sections.js';

interface Stopped {
  /** Without one, the reader has asked to see the columns. */
  problem?: Problem;
  preview?: Preview;
  controls?: Controls;
}

const MOST_ANSWERS = 8;

/** A button for each answer to a question that has only a few. */
function answers({ question }: Problem, controls?: Controls): Sections {
  const option = controls?.options.find(({ name }) => name === question?.option);
  if (!option || !question || question.candidates.length > MOST_ANSWERS) return [];
  return question.candidates.map((value) =>
    rerun(`${option.title}: ${value}`, { [option.name]: option.list ? [value] : value }),
  );
}

function explained(problem: Problem, controls?: Controls): Sections {
  const { code, message, places = [], question } = marked(problem);
  const lines = places.filter(({ line }) => line !== undefined);
  return [
    note(message, question || code === 'cancelled' ? 'info' : 'error'),
    ...(code === 'missing-role' || code === 'unknown-column' ? [] : answers(problem, controls)),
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
  return [...(problem ? explained(problem, controls) : []), ...(picker ?? [])];
}
