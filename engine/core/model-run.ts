// What the front ends know of a model run: whom it asks, what it will take, and how it is going.
import type { Finding } from './finding.js';

/** The interfaces that a server may speak. */
export const SERVER_PROVIDERS = ['openai-compatible', 'anthropic', 'google'] as const;
export type ServerProvider = (typeof SERVER_PROVIDERS)[number];
export type Provider = ServerProvider | 'vscode' | 'simulated';

/** The name of the stand-in that needs no server, as users type it and as logs record it. */
export const SIMULATED = 'simulated';

/** A log's last columns, where its run was cut short or its model was not asked as the study says. Its first row fills them. */
export const RUN_COLUMNS = { stopped: 'run_stopped', caveats: 'run_caveats' } as const;

/** It belongs to the user: no study file, report or notebook holds one. */
export interface ModelChoice {
  provider: Provider;
  name: string;
  baseUrl?: string;
  key?: string;
  /** A model of the same server that turns texts into vectors. */
  embeddingModel?: string;
  /** Dollars for a million tokens. */
  price?: Tokens;
}

export interface RunLimits {
  /** The most calls that may be under way at once. */
  concurrency?: number;
  /** Counts this run's calls, so that the same command again goes further. */
  maxCalls?: number;
  /** In dollars, over all runs of the study. */
  maxCost?: number;
}

export interface Tokens {
  input: number;
  output: number;
}

export interface RunEstimate {
  model: string;
  simulated: boolean;
  /** Where the prompts go, in words. */
  destination: string;
  /** The columns or other texts that the prompts hold. */
  sends: string[];
  example: string;
  /** The answers that the study needs: those `shared` with an identical request, those `recorded`, and new `calls`. */
  answers: number;
  shared: number;
  recorded: number;
  calls: number;
  /** Texts that are still to be embedded. */
  embeddings: number;
  /** Of the new calls, roughly. */
  tokens: Tokens;
  cost?: number;
  notes: Finding[];
}

export interface ProgressCell {
  /** Such as an arm and a group. */
  cell: [string, string];
  done: number;
  total: number;
  invalid: number;
  /** Absent where the study has no right answer. */
  right?: number;
}

export interface RunProgress {
  model: string;
  simulated: boolean;
  /** What the two parts of a cell are called. */
  axes: [string, string];
  cells: ProgressCell[];
  done: number;
  total: number;
  invalid: number;
  /** Those of the invalid that a filter or the model declined. */
  refused: number;
  /** Tasks that got no answer, and that the next run asks again. */
  open: number;
  /** This run's. */
  calls: number;
  /** Over all runs of the study. */
  tokens: Tokens;
  cost?: number;
  callsPerSecond: number;
  secondsLeft?: number;
  concurrency: number;
  /** The study's limit on a reply. */
  maxTokens: number;
  /** Why no answers are coming just now. */
  waiting?: string;
  /** What the provider did otherwise than asked, such as ignoring the temperature. */
  caveats: string[];
}

/** One question and its answer. It holds the user's rows, so it goes to live views and never into a report. */
export interface Exchange {
  /** The task's place in the plan. */
  order: number;
  name: string;
  cell: [string, string];
  prompt: string;
  reply: string;
  /** Null if the reply was invalid. */
  parsed: string | null;
  right?: boolean;
}

/** Texts that are shown side by side. */
export interface Highlight {
  title: string;
  texts: [title: string, text: string][];
}

/** Which exchanges the browser shows. What is left out or empty matches all. */
export interface ExchangeQuery {
  cell?: [string, string];
  outcome?: '' | 'right' | 'wrong' | 'invalid';
  text?: string;
  page?: number;
}

export interface ExchangePage {
  exchanges: Exchange[];
  /** The place of the first of them among those that match, from 0. */
  start: number;
  matching: number;
}
