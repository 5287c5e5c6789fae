import type { Exchange, ExchangePage, ExchangeQuery } from '../../core/model-run.js';

const PAGE = 25;

/** The exchanges of a worker's latest run. They stay on that thread, and the browser asks for a page at a time. */
export const latestExchanges: Exchange[] = [];

const outcomeOf = ({ parsed, right }: Exchange) => (parsed === null ? 'invalid' : right ? 'right' : 'wrong');

export function findExchanges(all: readonly Exchange[], query: ExchangeQuery): ExchangePage {
  const { cell = [], outcome, page = 0 } = query;
  const text = query.text?.trim().toLowerCase();
  const matching = all
    .filter((exchange) => cell.every((wanted, axis) => !wanted || exchange.cell[axis] === wanted))
    .filter((exchange) => !outcome || outcomeOf(exchange) === outcome)
    .filter(
      ({ name, prompt, reply }) => !text || [name, reply, prompt].some((part) => part.toLowerCase().includes(text)),
    )
    .sort((a, b) => a.order - b.order);
  const start = page * PAGE;
  return { exchanges: matching.slice(start, start + PAGE), start, matching: matching.length };
}
