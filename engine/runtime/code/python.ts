// One Python file: the client's own code for applying a calibration, the calibration, and the functions to call.
import type { Outcome } from '../outcome.js';
import type { CodeOptions } from './options.js';
import { comments, literal, ship, template } from './shipped.js';

const CONSTANTS = {
  true: 'True',
  false: 'False',
  null: 'None',
  Infinity: 'float("inf")',
  '-Infinity': 'float("-inf")',
};

const SETS = `
_SETS = Sets(CALIBRATION, METHOD)
CLASSES: list[str] = _SETS.classes


def predict_set(
    probabilities: Mapping[Any, float] | Sequence[float] | NDArray[Any], group: object = None, key: object = None
) -> list[str]:
    """One row's labels, likeliest first. Give its probabilities by class, or in the order of CLASSES."""
    return _SETS.one(probabilities, group, key)


def predict_sets(matrix: Any, groups: Any = None, keys: Any = None) -> NDArray[Any]:
    """Booleans, with a column for each of CLASSES. It needs NumPy."""
    return _SETS.many(matrix, groups, keys)
`;

const INTERVALS = `
_INTERVALS = Intervals(CALIBRATION, METHOD)


def predict_interval(
    prediction: float | None = None,
    group: object = None,
    *,
    lower: float | None = None,
    upper: float | None = None,
    scale: float | None = None,
) -> tuple[float, float]:
    """One row's lower and upper end."""
    return _INTERVALS.one(group, prediction=prediction, lower=lower, upper=upper, scale=scale)


def predict_intervals(
    prediction: Any = None, groups: Any = None, *, lower: Any = None, upper: Any = None, scale: Any = None
) -> NDArray[Any]:
    """A column of lower ends and one of upper ends. It needs NumPy."""
    return _INTERVALS.many(groups, prediction=prediction, lower=lower, upper=upper, scale=scale)
`;

/** A module's imports end with the block for the type checker, which both modules have. */
const TYPE_IMPORTS = 'if TYPE_CHECKING:\n    from numpy.typing import NDArray\n';

/** The imports of several modules as one sorted block, without those of each other. */
function mergeImports(heads: string[]): string {
  const lines = heads.flatMap((head) => head.match(/^(import|from) [a-z].*/gm) ?? []);
  const names = new Map<string, string[]>();
  for (const line of lines) {
    const [start, imported] = line.split(' import ');
    names.set(start, [...new Set([...(names.get(start) ?? []), ...(imported?.split(', ') ?? [])])]);
  }
  const isPlain = (start: string) => +start.startsWith('import');
  return [...names.keys()]
    .sort((a, b) => isPlain(b) - isPlain(a) || (a < b ? -1 : 1))
    .map((start) => (isPlain(start) ? start : `${start} import ${names.get(start)!.join(', ')}`))
    .join('\n');
}

export async function pythonCode(outcome: Outcome, options: CodeOptions): Promise<string> {
  const { calibration, method, needsKey, about } = ship(outcome, options.method);
  const sources = await Promise.all(['groups.py', `${calibration.kind}.py`].map(template));
  const modules = sources.map((source) => source.replaceAll('\r\n', '\n').split(TYPE_IMPORTS));
  const notes = [
    ...about,
    ...(needsKey ? ['The score draws a random number, so give each row a key of its own.'] : []),
    ...(calibration.columns.logits === undefined ? [] : ['It was calibrated on logits: give softmax(logits).']),
  ];
  // Python looks for an encoding in the first two lines, so no name of the user's may stand there.
  return `"""Conformal prediction ${calibration.kind} from a saved calibration. A bad row raises ValueError."""

${comments('#', notes)}

from __future__ import annotations

${mergeImports(modules.map(([head]) => head))}

${TYPE_IMPORTS}
METHOD = ${literal(method)}
CALIBRATION: dict[str, Any] = ${literal(calibration, CONSTANTS)}


${modules.map(([, body]) => body.trim()).join('\n\n\n')}

${calibration.kind === 'sets' ? SETS : INTERVALS}`;
}
