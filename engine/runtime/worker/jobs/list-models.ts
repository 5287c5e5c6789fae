export { listModels as default } from '../../../models/providers/list.js';
