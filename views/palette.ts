// Hues from Okabe and Ito's and Paul Tol's schemes for colour-blind readers. Each has its own shape, so that colour is
// never the only cue.

export interface SeriesLook {
  light: string;
  dark: string;
  /** Plotly's name for the marker. */
  symbol: string;
}

const LOOKS: SeriesLook[] = [
  { light: '#0072b2', dark: '#56b4e9', symbol: 'circle' },
  { light: '#c98300', dark: '#f0b030', symbol: 'square' },
  { light: '#008a65', dark: '#2fc79b', symbol: 'diamond' },
  { light: '#c0619a', dark: '#e08fbe', symbol: 'triangle-up' },
  { light: '#d55e00', dark: '#ff8a4c', symbol: 'star' },
  { light: '#4b3aa6', dark: '#a99bf5', symbol: 'triangle-down' },
  { light: '#6e6e6e', dark: '#b0b0b0', symbol: 'cross' },
  { light: '#85851f', dark: '#ddcc77', symbol: 'x' },
  { light: '#882255', dark: '#ee8899', symbol: 'triangle-left' },
  { light: '#2f8f9d', dark: '#99ddff', symbol: 'triangle-right' },
  { light: '#117733', dark: '#bbcc33', symbol: 'circle-open' },
  { light: '#7a4a1d', dark: '#d2a679', symbol: 'square-open' },
  { light: '#aa4499', dark: '#d98cf0', symbol: 'diamond-open' },
  { light: '#5a7d2a', dark: '#a6d36b', symbol: 'triangle-up-open' },
  { light: '#b3462f', dark: '#f4a08c', symbol: 'triangle-down-open' },
];

/** For a series that is alone in its chart, and so needs no colour that a method has. */
const PLAIN: SeriesLook = { light: '#46607a', dark: '#a9c1d9', symbol: 'circle' };

/** Each line takes the look at its place. Names that share a line never meet in a report. */
const METHODS = [
  ['marginal', 'split', 'static'],
  ['mondrian', 'split-mondrian', 'warning limit'],
  ['equal-size', 'cqr', 'aci'],
  ['label-clustered', 'cqr-mondrian'],
  ['equal-size-blind', 'cv-plus', 'alarm limit'],
  ['After', 'group-clustered', 'pooled', 'hallucination'],
  ['Before', 'backward', 'Missed below'],
  ['guarded'],
  ['class-conditional', 'Missed above'],
  ['label-weighted', 'omission'],
  ['adaptive-level'],
  ['localized'],
  ['control'],
  ['average-k'],
  ['mondrian-class'],
];

export const methodLook = (name: string): SeriesLook | undefined =>
  LOOKS[METHODS.findIndex((names) => names.includes(name))];

/** A method keeps its look everywhere; other names take the looks that are left, in order. */
export function looksOf(names: readonly string[]): SeriesLook[] {
  const fixed = names.map(methodLook);
  if (names.length === 1) return [fixed[0] ?? PLAIN];
  const unused = LOOKS.filter((look) => !fixed.includes(look));
  const free = unused.length > 0 ? unused : LOOKS;
  let next = 0;
  return fixed.map((look) => look ?? free[next++ % free.length]);
}

/** The colour that lies this share of the way between two, all written as #rrggbb. */
export function blend(from: string, to: string, share: number): string {
  const channel = (colour: string, at: number) => parseInt(colour.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share));
  return `#${mixed.map((level) => level.toString(16).padStart(2, '0')).join('')}`;
}
