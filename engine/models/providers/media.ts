// Whether a model takes images or sound. Some servers drop a file that their model cannot take and answer anyway.
import * as z from 'zod';
import type { ModelChoice } from '../../core/model-run.js';
import { InputError } from '../../core/problem.js';
import type { MediaKind } from '../model.js';
import { lookUp } from './look-up.js';

const CAPABILITY = { image: 'vision', audio: 'audio' } as const;

const ollamaShow = z.object({ capabilities: z.array(z.string()) });
const llamaProps = z.object({ modalities: z.record(z.string(), z.boolean()) });

export const cannotTake = (name: string, kind: MediaKind): InputError =>
  new InputError(
    'wrong-kind',
    `${name} cannot take ${kind === 'image' ? 'images' : 'audio'}. Choose a model that can.`,
  );

/** What Ollama or llama.cpp says that the model can do. Other servers have no way to say. */
async function capabilities(choice: ModelChoice, url: string): Promise<string[] | undefined> {
  const root = url.replace(/\/v1$/, '');
  const shown = ollamaShow.safeParse(await lookUp(choice, `${root}/api/show`, { model: choice.name }));
  if (shown.success) return shown.data.capabilities;
  const modalities = llamaProps.safeParse(await lookUp(choice, `${root}/props`)).data?.modalities;
  return modalities && Object.keys(modalities).filter((modality) => modalities[modality]);
}

export async function requireMedia(choice: ModelChoice, url: string, kind: MediaKind): Promise<void> {
  if (choice.provider === 'anthropic' && kind === 'audio') throw cannotTake(choice.name, kind);
  if (choice.provider !== 'openai-compatible') return;
  if ((await capabilities(choice, url))?.includes(CAPABILITY[kind]) === false) throw cannotTake(choice.name, kind);
}
