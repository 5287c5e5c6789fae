// Plotly with only the kinds of trace that the charts use.
import bar from 'plotly.js/lib/bar';
import Plotly from 'plotly.js/lib/core';
import heatmap from 'plotly.js/lib/heatmap';
import waterfall from 'plotly.js/lib/waterfall';

Plotly.register([bar, heatmap, waterfall]);

export default Plotly;
