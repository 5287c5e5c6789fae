import type { Command } from 'commander';
import type { AnalysisInfo } from '../engine/core/request.js';
import { declareCommand, givenOptions } from './flags.js';
import { withProgressLine } from './terminal.js';

export function addAnalysisCommand(program: Command, info: AnalysisInfo): void {
  const command = declareCommand(program, info);
  if (info.input === 'table') command.argument('<file>', 'The table to read.');
  command.action(async () => {
    const [{ Session }, { deliver }] = await Promise.all([
      import('../engine/runtime/session.js'),
      import('./deliver.js'),
    ]);
    const request = {
      analysis: info.name,
      source: info.input === 'table' ? { path: command.args[0] } : undefined,
      options: givenOptions(command, info),
      folder: process.cwd(),
    };
    await deliver(await withProgressLine((progress) => new Session().run(request, { progress })), command.opts());
  });
}
