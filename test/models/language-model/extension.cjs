// eslint-disable-next-line @typescript-eslint/no-require-imports
const vscode = require('vscode');

const model = { id: 'parrot', name: 'Parrot', family: 'parrot', version: '1', capabilities: {} };
/** Copilot's faults, as its source throws them, by the number of the call that meets each. The first call is the test. */
const FAULTS = new Map([
  [2, new Error('Response got filtered.')],
  [7, Object.assign(new vscode.LanguageModelError('No requests are left.'), { name: 'ChatQuotaExceeded' })],
  [25, vscode.LanguageModelError.Blocked('The extension has made too many requests.')],
]);
let calls = 0;

exports.activate = () =>
  void vscode.lm.registerLanguageModelChatProvider('test', {
    provideLanguageModelChatInformation: () => [{ ...model, maxInputTokens: 4000, maxOutputTokens: 100 }],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, [message], _options, progress) {
      if (FAULTS.has(++calls)) throw FAULTS.get(calls);
      const pieces = message.content[0].value.includes('suggests') ? ['**c1', '0**'] : ['hap', 'py'];
      for (const piece of pieces) progress.report(new vscode.LanguageModelTextPart(piece));
    },
  });
