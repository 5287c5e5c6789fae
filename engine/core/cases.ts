// The rows behind a live page's figures, a page of them at a time. No report ever holds them.
import type { Place } from './problem.js';

/** A column of the list: one of the file's, or one that Fairset works out. */
export type CaseColumn = { file: string } | { own: 'row' | 'group' | 'truth' | 'probability' | 'size' | 'otherSize' };

export interface CaseQuery {
  method?: string;
  /** A second method, to set beside the first. */
  against?: string;
  /** By the key of a report's table, such as `group`, the name that a row must have. Other keys are ignored. */
  where?: Record<string, string>;
  outcome?: 'missed' | 'covered' | 'changed';
  /** What one of the file's own cells must hold. */
  text?: string;
  /** Unless set, misses come first, and the rest is in the file's order. */
  sort?: CaseColumn & { descending: boolean };
  page?: number;
}

export interface Case {
  place: Place;
  group: string;
  truth: string;
  /** What the model gave the true label. */
  probability?: number;
  /** For each method, its set's labels, likeliest first, or its interval as one entry. */
  sets: { members: string[]; size: number; covered: boolean }[];
  cells: string[];
  /** The path of its picture, as the file has it. */
  image?: string;
}

export interface CasePage {
  /** As it was understood. */
  query: CaseQuery & { method: string; where: Record<string, string> };
  kind: 'sets' | 'intervals';
  methods: string[];
  /** The names that each key of `where` can take. */
  choices: Record<string, string[]>;
  /** The file's columns that `cells` holds. */
  columns: string[];
  tested: number;
  matching: number;
  missed: number;
  /** Among the matching rows, how the second method differs. */
  changes?: { changed: number; larger: number; smaller: number; mended: number; lost: number };
  start: number;
  cases: Case[];
}
