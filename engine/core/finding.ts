/** Something a reader should know about a result. Tests and scripts match on `code`. */
export interface Finding {
  level: 'info' | 'warning' | 'error';
  code: string;
  /** What was found, then what to do about it. Plain text. */
  text: string;
}

export const info = (code: string, text: string): Finding => ({ level: 'info', code, text });
export const warning = (code: string, text: string): Finding => ({ level: 'warning', code, text });

/** For a list whose items are written `condition && warning(…)`. */
export const thoseFound = (candidates: (Finding | false | null | undefined)[]): Finding[] =>
  candidates.filter((finding) => !!finding);

/** How a finding that counts rows is said again, for the rows of several batches together. */
interface Recount<Figures> {
  /** Tells it from others with the same code. */
  subject?: string;
  figures: Figures;
  add: (these: Figures, those: Figures) => Figures;
  /** `rows` are all that were read. */
  say: (figures: Figures, rows: number) => Finding;
}

// Kept beside the findings, which must stay plain data.
const recounts = new WeakMap<Finding, Recount<unknown>>();

export function recountable<Figures>(recount: Recount<Figures>, rows = 0): Finding {
  const finding = recount.say(recount.figures, rows);
  recounts.set(finding, recount as Recount<unknown>);
  return finding;
}

/** A finding about so many rows. */
export const aboutRows = (figures: number, say: (rows: number) => Finding, subject?: string): Finding =>
  recountable({ subject, figures, add: (a, b) => a + b, say });

/** The findings of the earlier batches and of one more, which make `rows` in all. What both say is said once. */
export function mergeFindings(earlier: Finding[], more: Finding[], rows: number): Finding[] {
  const keyOf = (finding: Finding) => `${finding.code} ${recounts.get(finding)?.subject}`;
  const [known, added] = [new Set(earlier.map(keyOf)), new Map(more.map((finding) => [keyOf(finding), finding]))];
  const recounted = (finding: Finding, also?: Finding) => {
    const [own, other] = [recounts.get(finding), also && recounts.get(also)];
    return own
      ? recountable({ ...own, figures: other ? own.add(own.figures, other.figures) : own.figures }, rows)
      : finding;
  };
  return [
    ...earlier.map((finding) => recounted(finding, added.get(keyOf(finding)))),
    ...more.filter((finding) => !known.has(keyOf(finding))).map((finding) => recounted(finding)),
  ];
}
