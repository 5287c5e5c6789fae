// The npm package. The build wraps it in dist/api.js, which also exports each analysis by name.
import { createFairset } from './api/create.js';

export { InputError } from '../core/problem.js';

export const fairset = createFairset();
