import { type Finding, info } from '../../core/finding.js';
import { mention } from '../../core/mention.js';
import type { Result } from '../../report/report.js';
import { readImportance } from '../../inputs/read-importance.js';
import type { Inputs } from '../../tables/table.js';
import type { Context } from '../analysis.js';
import type { Cases } from '../cases.js';
import { noGroupFinding } from '../shared/optional-group.js';
import { checklistOf, readiness } from './checklist.js';
import { concentrationOf } from './concentration.js';
import type { DiagnoseOptions } from './options.js';
import { diagnosisTables } from './diagnosis-tables.js';
import { diagnosisFindings, whoIsShort } from './diagnosis-words.js';
import { diagnoseSubject, type Diagnosis } from './diagnosis.js';
import { readSpace, SEARCH_ROWS } from './hidden.js';
import { placesBySize } from './strata.js';
import { examine, type Examined } from './subjects.js';

const DIAGNOSTICS = {
  method: 'the diagnostics',
  text: 'They can show that coverage is uneven, never that it is even. ERT is on average no more than the true distance from the target, and each search sees only the features that it is given.',
};

function noSearchFinding(hasEnoughRows: boolean): Finding {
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

export async function runDiagnostics(inputs: Inputs, given: DiagnoseOptions, context: Context): Promise<Result> {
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
  return {
    verdict: `${readiness(subjects[0].name, checklists[0])} ${whoIsShort(diagnoses[0], examined)}`,
    options: { ...examined.options, features: columns },
    findings: [
      ...examined.findings,
      ...featureFindings,
      ...noGroupFinding(read.groups.levels),
      ...(space ? [] : [noSearchFinding(isEnough)]),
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
