/** What a report's `analysis` can be, for code that cannot load the analyses, such as a policy check in a browser. */
export const ANALYSIS_NAMES = [
  'audit',
  'parity',
  'compare',
  'clusters',
  'scan',
  'diagnose',
  'plan',
  'intervals',
  'monitor',
  'defer',
  'risk',
  'impact',
  'flips',
  'paired',
] as const;

export type AnalysisName = (typeof ANALYSIS_NAMES)[number];
