import type { ExchangeQuery } from '../../../core/model-run.js';
import { findExchanges, latestExchanges } from '../../studies/exchanges.js';

export default (query: ExchangeQuery) => findExchanges(latestExchanges, query);
