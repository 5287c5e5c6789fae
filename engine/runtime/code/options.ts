import * as z from 'zod';
import { about } from '../../analyses/options.js';

const text = (title: string, help: string) => about(z.string().optional(), title, help);

/** What `export` takes for code. Only the method applies to Python and JavaScript. */
export const codeOptions = {
  method: text('Name', 'The method to write as code. Default: the one that the report recommends.'),
  dialect: about(z.enum(['duckdb', 'postgres', 'spark']).optional(), 'Name', 'The database that a query is for.'),
  from: text('Table', 'The table that a query reads, which has the columns of the audited file.'),
  key: text('Column', "That table's identifier, for a score that draws. Default: the report's."),
  tallies: about(z.boolean().optional(), 'Tallies', 'Writes a query that counts the sets, for audit and monitor.'),
  label: text('Column', 'The true label, for tallies; "" for none. Default: the report\'s.'),
  time: text('Column', 'The time, for tallies; "" for none. Default: the report\'s.'),
  period: about(
    z.enum(['hour', 'day', 'week', 'month', 'value']).optional(),
    'Name',
    'What tallies count by. Default: day. With value, the time column is the period as it stands.',
  ),
};

export type CodeOptions = z.output<z.ZodObject<typeof codeOptions>>;
