// Takes a saved calibration into production: sets or intervals for new rows.
import { parseOptions } from '../analyses/parse-options.js';
import { type Prediction, predictOptions } from '../analyses/shared/prediction.js';
import { InputError } from '../core/problem.js';
import type { AnalysisRequest } from '../core/request.js';
import type { Inputs } from '../tables/table.js';
import type { Outcome } from './outcome.js';
import { requireListed } from './review/inputs.js';
import type { RunSettings, Session } from './session.js';

export type { Prediction };

async function recordedInputs(session: Session, saved: Outcome, settings?: RunSettings): Promise<Inputs> {
  const { report, folder } = saved;
  const why = 'This method compares new rows with the calibration rows themselves';
  const main = report.inputs.find(({ option }) => option === undefined)?.path;
  if (!main) throw new InputError('no-input', `${why}, and the report's were never saved. Audit a saved file.`);
  const admit = (path: string) => requireListed(saved, path);
  const { inputs } = session.inputsFor({ source: { path: main }, folder }, { ...settings, admit });
  for (const { path, option, sha256 } of report.inputs) {
    const table = await (option && path ? inputs.named(option, path) : inputs.main());
    if ((await table.identify()).sha256 === sha256) continue;
    throw new InputError(
      'input-changed',
      `${why}, and ${table.name} has changed since the report was made. Audit it again.`,
    );
  }
  return inputs;
}

async function predictorFor(analysis: string) {
  if (analysis === 'defer') return (await import('../analyses/defer/predict.js')).predictDeferral;
  return (await import('../analyses/predict/predict.js')).predictCalibrated;
}

export async function predict(
  session: Session,
  saved: Outcome,
  request: Omit<AnalysisRequest, 'analysis'>,
  settings?: RunSettings,
): Promise<Prediction> {
  const predictRows = await predictorFor(saved.report.analysis);
  return predictRows({
    report: saved.report,
    options: parseOptions(predictOptions, request.options),
    inputs: session.inputsFor(request, settings).inputs,
    recordedInputs: () => recordedInputs(session, saved, settings),
  });
}
