import { afterNextFrame } from '../views/dom/plots.js';

/** For the benchmark and the developer tools' profiles. It waits for the frame, since nothing is seen before that. */
export const markDrawn = () => afterNextFrame().then(() => performance.mark('fairset-drawn'));
