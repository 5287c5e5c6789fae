import * as vscode from 'vscode';
import { type ModelChoice, type Provider, type RunLimits, SIMULATED } from '../../engine/core/model-run.js';
import { InputError, toProblem } from '../../engine/core/problem.js';
import { cleanUrl, defaultServer } from '../../engine/runtime/studies/choose.js';
import type { Services } from '../services.js';
import { plain } from '../workbench.js';
import { askEditor, editorModelName } from './editor-models.js';
import { keyFor, openSettings, savedLimits, savedModel, saveModel, secretName } from './settings.js';

const PROMPT = { title: 'Choose Model', ignoreFocusOut: true };
const TYPE_A_NAME = 'Type a name…';

const PROVIDERS: (vscode.QuickPickItem & { provider: Provider })[] = [
  {
    provider: 'openai-compatible',
    label: 'OpenAI-compatible server',
    detail: 'Ollama, llama.cpp, vLLM, OpenAI and others.',
  },
  { provider: 'anthropic', label: 'Anthropic', detail: 'Needs a key.' },
  { provider: 'google', label: 'Google', detail: 'Needs a Gemini API key.' },
  { provider: 'vscode', label: "The editor's models", detail: 'Those that another extension offers. Text only.' },
  { provider: 'simulated', label: 'Simulated', detail: 'Made-up answers, to try a study out. Nothing is sent.' },
];

/** Kept when the server or its key then fails, so that it need not be typed again. */
let lastAddress: string | undefined;

async function askAddress(): Promise<string | undefined> {
  const validateInput = (text: string) => {
    try {
      return void cleanUrl(text);
    } catch (error) {
      return toProblem(error).message;
    }
  };
  const saved = vscode.workspace.getConfiguration('fairset.model');
  const value =
    lastAddress ||
    (saved.get('provider') === 'openai-compatible' && saved.get<string>('baseUrl')) ||
    'http://localhost:11434/v1';
  const prompt = "The server's address. Ollama uses port 11434, llama.cpp 8080 and vLLM 8000.";
  const typed = await vscode.window.showInputBox({ ...PROMPT, prompt, value, validateInput });
  lastAddress = typed ?? lastAddress;
  return typed;
}

async function askName(offered: string[]): Promise<string | undefined> {
  const picked =
    offered.length === 0
      ? TYPE_A_NAME
      : await vscode.window.showQuickPick([...offered, TYPE_A_NAME], { ...PROMPT, placeHolder: 'The model' });
  if (picked !== TYPE_A_NAME) return picked;
  return (await vscode.window.showInputBox({ ...PROMPT, prompt: "The model's name, as its server knows it." }))?.trim();
}

async function askServerModel(services: Services, provider: Provider): Promise<ModelChoice | undefined> {
  const address = provider === 'openai-compatible' ? await askAddress() : defaultServer(provider, process.env);
  if (!address) return undefined;
  const baseUrl = cleanUrl(address);
  const known = await keyFor(services, baseUrl);
  const keyless = known ? 'to keep the present one' : 'if none is needed';
  for (let refusal = ''; ;) {
    const prompt = plain(`${refusal}The key for ${new URL(baseUrl).host}. Leave it empty ${keyless}.`);
    const typed = (await vscode.window.showInputBox({ ...PROMPT, prompt, password: true }))?.trim();
    if (typed === undefined) return undefined;
    const server = { provider, baseUrl, key: typed || known, name: '' };
    try {
      const name = await askName(await services.runJob('Listing the models', 'listModels', server, { askEditor }));
      if (!name) return undefined;
      await test(services, { ...server, name });
      if (typed) await services.context.secrets.store(secretName(baseUrl), typed);
      return { ...server, name };
    } catch (error) {
      if (toProblem(error).code !== 'bad-key') throw error;
      refusal = `${toProblem(error).message} `;
    }
  }
}

async function askEditorModel(services: Services): Promise<ModelChoice | undefined> {
  const offered = (await vscode.lm.selectChatModels()).map((model) => ({
    label: model.name,
    description: editorModelName(model),
  }));
  if (offered.length === 0) {
    throw new InputError(
      'no-model',
      'No extension offers a language model. Install one and sign in, or choose a server.',
    );
  }
  const picked = await vscode.window.showQuickPick(offered, { ...PROMPT, placeHolder: 'The model' });
  if (!picked) return undefined;
  const choice: ModelChoice = { provider: 'vscode', name: picked.description };
  await test(services, choice);
  return choice;
}

const test = (services: Services, choice: ModelChoice) =>
  services.runJob(`Testing ${choice.name}`, 'testModel', choice, { askEditor });

/** Nothing is saved unless the model has answered a test call. It gives whether one was chosen. */
export async function chooseModel(services: Services): Promise<boolean> {
  const picked = await vscode.window.showQuickPick(PROVIDERS, {
    ...PROMPT,
    placeHolder: 'Which model should studies ask?',
  });
  if (!picked) return false;
  const { provider } = picked;
  const choice =
    provider === 'simulated'
      ? { provider, name: SIMULATED }
      : await (provider === 'vscode' ? askEditorModel(services) : askServerModel(services, provider));
  if (!choice) return false;
  await saveModel(choice);
  if (provider === 'simulated') void vscode.window.showInformationMessage('Studies will use the simulated model.');
  else {
    void vscode.window
      .showInformationMessage(
        plain(`${choice.name} answered the test, and studies will ask it.`),
        'Set Prices and Caps',
      )
      .then((wanted) => wanted && openSettings());
  }
  return true;
}

/** What a run needs of the user's settings. If no model is set it may `offer` to choose one, which the user may decline. */
export async function currentModel(
  services: Services,
  offer = true,
): Promise<{ model: ModelChoice; limits: RunLimits } | undefined> {
  if (!vscode.workspace.isTrusted) {
    throw new InputError('untrusted', 'A study sends its files to a model, so it runs only in a trusted workspace.');
  }
  const model =
    (await savedModel(services)) ?? (offer && (await chooseModel(services)) ? await savedModel(services) : undefined);
  return model && { model, limits: savedLimits() };
}
