export { openModel } from './connect.js';
