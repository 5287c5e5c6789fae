import * as z from 'zod';
import type { ModelChoice } from '../../core/model-run.js';
import { serverOf } from '../server.js';
import { lookUp } from './look-up.js';

const listing = z.union([
  z.object({ data: z.array(z.object({ id: z.string() })) }).transform(({ data }) => data.map(({ id }) => id)),
  // Google's form.
  z
    .object({ models: z.array(z.object({ name: z.string() })) })
    .transform(({ models }) => models.map(({ name }) => name.replace(/^models\//, ''))),
]);

/** The names that a server offers, or none if it will not say. */
export async function listModels(choice: ModelChoice): Promise<string[]> {
  return listing.safeParse(await lookUp(choice, `${serverOf(choice)}/models`)).data?.sort() ?? [];
}
