import type { ModelChoice } from '../../core/model-run.js';
import { listModels as list } from '../connect.js';

export const listModels = (choice: ModelChoice): Promise<string[]> => list(choice);
