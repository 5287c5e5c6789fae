// The one list. Each entry loads on first use.
import type { AnalysisName } from '../core/analysis-names.js';

export const analyses = {
  audit: () => import('./audit/audit.js'),
  parity: () => import('./parity/parity.js'),
  compare: () => import('./compare/compare.js'),
  clusters: () => import('./clusters/clusters.js'),
  scan: () => import('./scan/scan.js'),
  diagnose: () => import('./diagnose/diagnose.js'),
  plan: () => import('./plan/plan.js'),
  intervals: () => import('./intervals/intervals.js'),
  monitor: () => import('./monitor/monitor.js'),
  defer: () => import('./defer/defer.js'),
  risk: () => import('./risk/risk.js'),
  impact: () => import('./impact/impact.js'),
  flips: () => import('./flips/flips.js'),
  paired: () => import('./paired/paired.js'),
} satisfies Partial<Record<AnalysisName, unknown>>;

/** A study asks a model, then hands its log to an analysis. */
export const studies = {
  evaluate: () => import('./evaluate/evaluate.js'),
  counterfactual: () => import('./counterfactual/counterfactual.js'),
  'metric-fair': () => import('./metric-fair/metric-fair.js'),
};
