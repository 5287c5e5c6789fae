// Why a saved report cannot be shown.
import type { Problem } from '../../engine/core/problem.js';
import { note, type Sections } from '../sections.js';

export default function screen({ message }: Problem): Sections {
  return [note(message, 'error'), note('The file has not been changed. JSON, above, shows its text.')];
}
