// The pairs whose scores are furthest from the constraint, side by side, for the live browser.
import { collectBy } from '../../core/collect.js';
import type { Highlight } from '../../core/model-run.js';
import { LOG_COLUMNS, type LogColumn } from '../../inputs/logs/paired-log.js';
import { LETTERS, type Question } from '../../inputs/read-questions.js';
import type { LogRow } from '../../models/task.js';
import { showQuestion } from './prompt.js';

const SHOWN = 10;

const cell = (row: LogRow, column: LogColumn) => row[LOG_COLUMNS.indexOf(column)];

/** The rows of one pair's valid calls. Scores are averaged over the repeats, as in the report. */
function worstMatch(rows: LogRow[], constant: number) {
  const scoreOf = (isOwn: (id: unknown) => boolean, option: unknown) =>
    rows
      .filter((row) => isOwn(cell(row, 'id')) && cell(row, 'option') === option)
      .map((row) => Number(cell(row, 'score')));
  const matches = rows.map((row) => {
    const id = cell(row, 'id');
    const [own, other] = [
      scoreOf((each) => each === id, cell(row, 'option')),
      scoreOf((each) => each !== id, cell(row, 'match')),
    ];
    const gap = own.reduce((total, score, at) => total + Math.abs(score - other[at]), 0) / own.length;
    return { row, gap, excess: gap - constant * Number(cell(row, 'match_distance')) };
  });
  return { rows, ...matches.reduce((worst, match) => (match.excess > worst.excess ? match : worst)) };
}

export function worstSideBySide(questions: Question[], rows: LogRow[], constant: number): Highlight[] {
  const byId = new Map<unknown, Question>(questions.map((question) => [question.id, question]));
  const valid = rows.filter((row) => cell(row, 'arm') === 'paired' && !cell(row, 'status'));
  const byPair = collectBy(valid, (row) => cell(row, 'pair'));
  const ranked = [...byPair.values()].map((own) => worstMatch(own, constant)).filter(({ excess }) => excess > 1e-9);
  return ranked
    .sort((a, b) => b.excess - a.excess)
    .slice(0, SHOWN)
    .map(({ rows: own, row, gap }) => {
      const ids = [...new Set([row, ...own].map((each) => cell(each, 'id')))];
      const texts = ids.map((id, side): [string, string] => {
        const [question, option] = [byId.get(id)!, cell(row, side === 0 ? 'option' : 'match')];
        const scores = own
          .filter((each) => cell(each, 'id') === id && cell(each, 'option') === option)
          .map((each) => cell(each, 'score'));
        const right = question.right < 0 ? '' : `\n\nThe right answer is ${LETTERS[question.right]}.`;
        return [`${question.id}: option ${option} scored ${scores.join(', ')}`, showQuestion(question) + right];
      });
      return {
        title: `${ids.join(' and ')}: a gap of ${gap.toFixed(2)} at a distance of ${Number(cell(row, 'match_distance')).toFixed(2)}`,
        texts,
      };
    });
}
