// Everything that a view needs, in one import.
export { heatmap } from './charts/heatmap.js';
export { lines } from './charts/lines.js';
export { bars, dots } from './charts/ranked.js';
export { scatter } from './charts/scatter.js';
export { waterfall } from './charts/waterfall.js';
export * from './rows.js';
export * from './sections.js';
