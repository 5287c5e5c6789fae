// Everything that a view needs, in one import.
export { bars } from './charts/bars.js';
export { dots } from './charts/dots.js';
export { heatmap } from './charts/heatmap.js';
export { lines } from './charts/lines.js';
export { scatter } from './charts/scatter.js';
export { waterfall } from './charts/waterfall.js';
export * from './rows.js';
export * from './sections.js';
