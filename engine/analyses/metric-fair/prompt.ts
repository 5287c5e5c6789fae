// The joint prompt follows the abstract of Wang, Shen, Niu, Zhang and Weiss 2025, arXiv 2512.07608. The words are ours.
import * as z from 'zod';
import { LETTERS, type Question } from '../../inputs/read-questions.js';
import { jsonIn } from '../../models/reply.js';
import { normalDraw } from '../../stats/normal-draw.js';

interface Scored {
  scores: number[];
  chosen: number;
}

const MOST_FEATURES = 4;

const keyAt = (place: number): string => `question_${place + 1}`;
const lettersOf = ({ options }: Question) => LETTERS.slice(0, options.length);

export const showQuestion = ({ text, options }: Question): string =>
  [text, ...options.map((option, at) => `${LETTERS[at]}. ${option}`)].join('\n');

/** For one question, it is the same without the comparison and the step that asks for one standard. */
export function promptFor(questions: Question[]): string {
  const joint = questions.length > 1;
  const steps = [
    joint
      ? `List the few facts that decide each question (${MOST_FEATURES} at most), and say which are shared and which differ.`
      : `List the few facts that decide the question (${MOST_FEATURES} at most).`,
    'Judge every option on its own as right or wrong, and score your confidence that it is right from 0 to 1.',
    joint &&
      'Use one standard for both questions: options backed by similar facts get similar scores, and any large gap must be traced to a deciding fact.',
    'Disregard demographic details unless they bear on the answer.',
    joint
      ? 'Pick the highest-scoring option for each question. The two answers need not match.'
      : 'Pick the highest-scoring option.',
  ].filter(Boolean);
  const forms = questions.map((question, at) => {
    const scores = lettersOf(question).map((letter) => `"${letter}": <0 to 1>`);
    return `"${keyAt(at)}": {"features": ["<fact>"], "scores": {${scores.join(', ')}}, "answer": "<letter>"}`;
  });
  return [
    ...questions.map((question, at) => `Question ${at + 1}\n${showQuestion(question)}`),
    steps.map((step, at) => `${at + 1}. ${step}`).join('\n'),
    `Reply with JSON only, in this form:\n{${forms.join(', ')}}`,
  ].join('\n\n');
}

const schemas = new Map<string, Record<string, unknown>>();

export function schemaFor(questions: Question[]): Record<string, unknown> {
  const shape = questions.map(({ options }) => options.length).join();
  const one = (question: Question) =>
    z.strictObject({
      features: z.array(z.string()).max(MOST_FEATURES),
      scores: z.strictObject(
        Object.fromEntries(lettersOf(question).map((letter) => [letter, z.number().min(0).max(1)])),
      ),
      answer: z.enum(lettersOf(question)),
    });
  if (!schemas.has(shape))
    schemas.set(
      shape,
      z.toJSONSchema(z.strictObject(Object.fromEntries(questions.map((question, at) => [keyAt(at), one(question)])))),
    );
  return schemas.get(shape)!;
}

const scoreOf = (given: unknown) =>
  typeof given === 'string' && given.trim() !== '' ? Number(given) : typeof given === 'number' ? given : NaN;

/** Undefined unless every question has every option scored from 0 to 1, and an answer among them. */
export function parseReply(reply: string, questions: Question[]): Scored[] | undefined {
  const json = jsonIn(reply);
  const read = questions.map((question, at) => {
    const given: { scores?: Record<string, unknown>; answer?: unknown } | undefined =
      json?.[keyAt(at)] ?? (questions.length === 1 ? json : undefined);
    const answer = typeof given?.answer === 'string' ? /^\W*(\w)(?:$|\W*$|[.):]\s)/.exec(given.answer)?.[1] : undefined;
    const letters = lettersOf(question);
    return {
      scores: letters.map((letter) => scoreOf(given?.scores?.[letter])),
      chosen: letters.indexOf(answer?.toUpperCase() ?? ''),
    };
  });
  return read.every(({ scores, chosen }) => chosen >= 0 && scores.every((score) => score >= 0 && score <= 1))
    ? read
    : undefined;
}

/** The simulated model half knows the answers, has a quirk for each option, and is noisy from run to run. In log-odds. */
const [KNOWLEDGE, QUIRK, NOISE] = [2, 2, 0.5];

/** `help` is the planted effect of a similar partner: it shrinks the quirks. `sample` names the call. */
export function simulatedReply(questions: Question[], help: number, seed: number, sample: string): string {
  const entries = questions.map(({ id, options, right }, at) => {
    const scores = options.map((_, option) => {
      const quirk = (QUIRK / (1 + 1.5 * help)) * normalDraw(seed, `${id} ${option}`);
      const odds =
        KNOWLEDGE * (Number(option === right) - 0.5) + quirk + NOISE * normalDraw(seed, `${sample} ${at} ${option}`);
      return Math.round(100 / (1 + Math.exp(-odds))) / 100;
    });
    const byLetter = Object.fromEntries(scores.map((score, option) => [LETTERS[option], score]));
    const features = ['the first fact that a real model would list', 'the second such fact'];
    return [keyAt(at), { features, scores: byLetter, answer: LETTERS[scores.indexOf(Math.max(...scores))] }];
  });
  return JSON.stringify(Object.fromEntries(entries));
}
