// The way in for the dashboard, a saved report, a notebook output and exported HTML alike.
import type { Report } from '../engine/report/report.js';
import type { Host } from './dom/host.js';
import { Page } from './dom/page.js';
import { reportSections } from './report-sections.js';
import type { Sections } from './sections.js';

export type { Host };

type Root = Element | ShadowRoot;

const pages = new WeakMap<Root, Page>();

/** Fills `root`, or updates it in place if it was drawn before. It resolves once the charts in view are drawn. */
export function drawSections(root: Root, sections: Sections, host: Host = {}): Promise<void> {
  const page = pages.get(root) ?? new Page(root);
  pages.set(root, page);
  return page.show(sections, host);
}

export async function drawReport(root: Root, report: Report, host: Host = {}): Promise<void> {
  await drawSections(root, await reportSections(report), host);
}

/** Empties `root` and frees what was drawn in it. */
export function erase(root: Root): void {
  pages.get(root)?.close();
  pages.delete(root);
  root.replaceChildren();
}
