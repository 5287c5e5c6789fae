import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import { answered, type Result } from '../../report/report.js';
import { readImportance } from '../../inputs/read-importance.js';
import type { Inputs } from '../../tables/table.js';
import { type Context, defineAnalysis } from '../analysis.js';
import type { Cases } from '../cases.js';
import { noGroupFinding } from '../shared/optional-group.js';
import { checklistOf, itemsWith } from './checklist.js';
import { concentrationOf } from './concentration.js';
import { type DiagnoseOptions, options } from './options.js';
import { diagnosisTables } from './tables.js';
import { diagnosisAnswer, diagnosisFindings } from './words.js';
import { diagnoseSubject, type Diagnosis } from './diagnosis.js';
import { readSpace, SEARCH_ROWS } from './hidden.js';
import { placesBySize } from './strata.js';
import { examine, type Examined } from './subjects.js';

const DIAGNOSTICS = {
  method: 'the diagnostics',
  text: 'They can show that coverage is uneven, never that it is even. ERT is on average no more than the true distance from the target, and each search sees only the features that it is given.',
};

function noSearchFinding({ read }: Examined, hasEnoughRows: boolean): Finding {
  const weighted = `The worst slab and ERT are not defined for weighted rows. To search these as they are, add ${mention('weight', '')}.`;
  if (read.weights) return info('weighted-search', weighted);
  return !hasEnoughRows
    ? info(
        'too-few-to-search',
        `The worst slab and ERT need ${SEARCH_ROWS} test rows, each about a different case. Label more.`,
      )
    : info(
        'no-features',
        `The worst slab and ERT need columns that describe each row, and none here varies. Add some to the file, or name them with ${mention('features')}.`,
      );
}

function casesOf({ kind, read, classes, test }: Examined, diagnoses: Diagnosis[]): Cases {
  const methods = diagnoses.map(({ subject, hidden }) => {
    const found = hidden && {
      tenth: () => new Map(hidden.tenths.map(({ places }, i) => [String(i + 1), places])),
      search: () => new Map(Object.entries({ ERT: hidden.worstServed.places, 'worst slab': hidden.slab.places })),
    };
    return { ...subject, subgroups: { size: () => placesBySize(kind, subject.sizes), ...found } };
  });
  return { read, truth: classes ?? read.truth!, test, methods };
}

async function runDiagnostics(inputs: Inputs, given: DiagnoseOptions, context: Context): Promise<Result> {
  const examined = await examine(inputs, given);
  const { subjects, read } = examined;
  const { space, isEnough, columns, categories, findings: featureFindings } = await readSpace(examined, given.features);
  const importances = given.importance
    ? await readImportance(await inputs.named('importance', given.importance), categories)
    : undefined;
  const concentration = importances && concentrationOf(importances.importance);
  const diagnoses = subjects.map((subject, m) => {
    context.progress({ stage: `Looking for the misses of ${subject.name}`, fraction: m / subjects.length });
    return diagnoseSubject(examined, subject, space, given);
  });
  context.offerCases?.(casesOf(examined, diagnoses));
  const checklists = diagnoses.map((diagnosis) => checklistOf({ diagnosis, examined, options: given, concentration }));
  const results = (['fail', 'warn', 'not checked'] as const).map((status) => itemsWith(checklists[0], status));
  return {
    ...answered(diagnosisAnswer(diagnoses[0], examined, results)),
    options: { ...examined.options, features: columns },
    findings: [
      ...examined.findings,
      ...featureFindings,
      ...noGroupFinding(read.groups.levels),
      ...(space ? [] : [noSearchFinding(examined, isEnough)]),
      ...diagnoses.flatMap((diagnosis) => diagnosisFindings(diagnosis, examined)),
      ...(importances?.findings ?? []),
      ...(concentration?.findings ?? []),
    ],
    guarantees: [...subjects.map(({ name, guarantee }) => ({ method: name, text: guarantee })), DIAGNOSTICS],
    tables: {
      ...diagnosisTables(diagnoses, checklists, examined, given.alpha),
      ...(concentration && { importance: concentration.table }),
    },
  };
}

export default defineAnalysis({
  title: 'Diagnose Coverage',
  question: 'Who is under-covered, and is it ready to ship?',
  input: 'table',
  needs: [['probabilities', 'forecasts', 'sets']],
  examples: [
    'diagnose samples/wages.csv --group parttime',
    'diagnose samples/wages.csv --group parttime --methods mondrian --target group --features education,experience',
    'diagnose samples/earnings_intervals.csv --group gender --methods split,cqr',
  ],
  options,
  run: runDiagnostics,
});
