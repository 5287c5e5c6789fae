// Turns a request into a study with its options, the files that it may read, and the places where it writes.
import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { studies } from '../../analyses/index.js';
import type { OptionMeta } from '../../analyses/options.js';
import { parseOptions } from '../../analyses/parse-options.js';
import type { Study } from '../../analyses/study.js';
import { InputError } from '../../core/problem.js';
import type { Progress } from '../../core/progress.js';
import type { Embed } from '../../models/embeddings.js';
import { realPath } from '../project.js';
import type { Session } from '../session.js';
import { openMedia } from './media-file.js';
import type { StudyRequest } from './request.js';
import { isStudyFile, readStudyFile } from './study-file.js';
import { findWorkspace, requireNoLink, requireWithin } from './workspace.js';

async function loadStudy(name: string): Promise<Study> {
  const loaders = new Map(Object.entries<() => Promise<{ default: unknown }>>(studies));
  const load = loaders.get(name);
  if (load) return (await load()).default as Study;
  throw new InputError(
    'unknown-analysis',
    `There is no study "${name}". The studies are ${[...loaders.keys()].join(', ')}.`,
  );
}

/** The options that the user gave, with each path made absolute, and those paths. */
function ownOptions(study: Study, { options = {}, file, folder }: StudyRequest) {
  const given = { ...(file !== undefined && !isStudyFile(file) && { data: file }), ...options };
  const paths = new Set<string>();
  const entries = Object.entries<unknown>(given)
    .filter(([, value]) => value != null)
    .map(([name, value]): [string, unknown] => {
      const field = study.options.shape[name] as { meta?: () => OptionMeta | undefined } | undefined;
      if (typeof value !== 'string' || !(field?.meta?.()?.names === 'file' || /\.np[yz]$/i.test(value))) {
        return [name, value];
      }
      paths.add(resolve(folder, value));
      return [name, resolve(folder, value)];
    });
  return { own: Object.fromEntries(entries), paths };
}

const fileName = (text: string) => text.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 80);

export async function prepareStudy(session: Session, request: StudyRequest, progress: (progress: Progress) => void) {
  const study = await loadStudy(request.study);
  const file =
    request.file !== undefined && isStudyFile(request.file) ? resolve(request.folder, request.file) : undefined;
  const folder = file ? dirname(file) : resolve(request.folder);
  const { own, paths } = ownOptions(study, request);
  const written = file && (await readStudyFile(file, request.study));
  const options = parseOptions(study.options, { ...written, ...own }, (option) => !Object.hasOwn(own, option));

  const named = typeof options.data === 'string' ? { path: resolve(folder, options.data) } : undefined;
  const given =
    request.source && 'path' in request.source
      ? { path: resolve(request.folder, request.source.path) }
      : request.source;
  const source = given ?? named;
  const dataPath = source && 'path' in source ? source.path : undefined;
  if (given && dataPath) paths.add(dataPath);
  const dataFolder = dataPath ? dirname(dataPath) : folder;
  const workspaceOf = (home: string) =>
    request.workspace ? resolve(request.folder, request.workspace) : findWorkspace(home, request.folder);
  const workspace = workspaceOf(folder);
  // A table's cells are no more the user's own than a study file is.
  const mediaWorkspace = dataPath && paths.has(dataPath) ? workspaceOf(dataFolder) : workspace;

  const stem = fileName(basename(file ?? dataPath ?? request.study).replace(/(\.study)?\.\w+(\.gz)?$/i, ''));
  const home = file ? folder : dataFolder;
  const [journal, journalHere] = [home, folder].map((place) => join(place, '.fairset', `${stem}.journal.jsonl`));
  const log = request.log
    ? resolve(request.folder, request.log)
    : join(home, `${stem}.${fileName(request.model.name)}.log.csv`);
  requireNoLink(dirname(journal), journal, ...(request.log ? [] : [log]));
  if (statSync(log, { throwIfNoEntry: false })?.isFile() === false) {
    throw new InputError('bad-log', `${log} is not a file. Name a file for the log, such as decisions.csv.`);
  }
  const realLog = realPath(log);
  const requireNotLog = (path: string) => {
    if (realPath(path) === realLog)
      throw new InputError('bad-log', `The log would replace ${path}. Name another file.`);
  };
  for (const path of [file, journal]) if (path) requireNotLog(path);

  const admit = (path: string) => {
    if (!paths.has(path)) requireWithin(workspace, path);
    requireNotLog(path);
  };
  const media = (path: string) => {
    requireWithin(mediaWorkspace, resolve(dataFolder, path));
    return openMedia(resolve(dataFolder, path));
  };
  const { inputs } = session.inputsFor({ source, folder }, { progress, admit });
  const main = async () => {
    if (source) return inputs.main();
    throw new InputError('no-input', 'The study names no table. Give it one, as in {"data": "predictions.csv"}.');
  };
  const context = { inputs: { ...inputs, main }, media, progress, model: request.model.name };
  return {
    plan: (embed?: Embed) => study.plan(options, { ...context, embed }),
    sampling: { temperature: options.temperature, maxTokens: options.maxTokens },
    journal,
    // A table's journal may be in the folder that it was once run from.
    earlierJournal: journalHere === journal ? undefined : journalHere,
    log,
  };
}
