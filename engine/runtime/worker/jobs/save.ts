import type { Outcome } from '../../outcome.js';
import { saveReport } from '../../save.js';

export default function save({ outcome, path }: { outcome: Outcome; path: string }) {
  return saveReport(outcome, path);
}
