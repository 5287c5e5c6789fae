export { setMask } from '../shared/prediction.js';
