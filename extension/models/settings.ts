// The user's model. Its settings have machine scope, so no workspace can set them, and each key is kept by its server.
import * as vscode from 'vscode';
import { type ModelChoice, type Provider, type RunLimits, SIMULATED } from '../../engine/core/model-run.js';
import { defaultServer, environmentKey, serverOf } from '../../engine/runtime/studies/choose.js';
import type { Services } from '../services.js';

const section = (name: 'model' | 'run') => vscode.workspace.getConfiguration(`fairset.${name}`);
const numberIn = (name: 'model' | 'run', setting: string) => section(name).get<number | null>(setting) ?? undefined;

export const secretName = (url: string): string => `key for ${new URL(url).origin}`;

export const keyFor = async ({ context }: Services, url: string): Promise<string | undefined> =>
  (await context.secrets.get(secretName(url))) ?? environmentKey(url, process.env);

export async function savedModel(services: Services): Promise<ModelChoice | undefined> {
  const model = section('model');
  const [provider, name] = [model.get<Provider>('provider', 'openai-compatible'), model.get('name', '')];
  if (provider === 'simulated' || name === SIMULATED) return { provider: 'simulated', name: SIMULATED };
  if (!name) return undefined;
  const [input, output] = [numberIn('model', 'inputPrice'), numberIn('model', 'outputPrice')];
  const price = input === undefined || output === undefined ? undefined : { input, output };
  if (provider === 'vscode') return { provider, name, price };
  const saved = model.get('baseUrl', '');
  // A vendor's own address is only the default, which the environment may replace.
  const baseUrl = serverOf({
    baseUrl: saved && saved !== defaultServer(provider, {}) ? saved : defaultServer(provider, process.env),
  });
  const embeddingModel = model.get<string>('embeddingModel') || undefined;
  return { provider, name, baseUrl, key: await keyFor(services, baseUrl), embeddingModel, price };
}

export const savedLimits = (): RunLimits => ({
  concurrency: numberIn('run', 'concurrency'),
  maxCalls: numberIn('run', 'maxCalls'),
  maxCost: numberIn('run', 'maxCost'),
});

/** A price belongs to one model and an embedding model to one server, so neither outlives a change of those. */
export async function saveModel({ provider, name, baseUrl }: ModelChoice): Promise<void> {
  const before = section('model');
  const sameServer = before.get('provider') === provider && before.get('baseUrl') === (baseUrl ?? '');
  const changes = {
    ...(!sameServer && { embeddingModel: undefined }),
    ...(!(sameServer && before.get('name') === name) && { inputPrice: undefined, outputPrice: undefined }),
    ...{ provider, baseUrl, name },
  };
  for (const [setting, value] of Object.entries(changes)) {
    await before.update(setting, value, vscode.ConfigurationTarget.Global);
  }
}

export const openSettings = (part = '') =>
  vscode.commands.executeCommand('workbench.action.openSettings', `@ext:fairset.fairset ${part}`.trim());
