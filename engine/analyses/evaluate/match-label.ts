// Which label a reply names. Only a whole label counts: never a prefix, and never a word within a sentence.
import { withoutReasoning } from '../../models/reply.js';
import { nameFinder } from '../../tables/names.js';

/** Taken off one at a time, since a label may itself begin or end with such a mark. */
const WRAPPINGS = [
  /^(\*\*|__|\*|_|`+|"|'|\$)(.+)\1$/s,
  /^([“‘„«[(<])(.+)[”’“»\])>]$/s,
  /^(\\boxed\{|\\text\{)(.+)\}$/s,
  /^()(.+)[.!。]$/s,
  /^([-*•>]|#+) (.+)$/s,
];
const LONGEST = 2000;
/** It only looks ahead at what is stated, so that a second statement on the line is found too. */
const STATED = /\b(final )?(?:answer|label)[*_]*(?: is\b|:)(?:[*_]+(?=\s)|:)*\s*(?=(.+))/gi;
/** Every answer field counts, so that two objects which disagree are no answer. */
const JSON_ANSWER = /"(?:answer|label)"\s*:\s*("(?:[^"\\]|\\.)*"|\[[^\]]*\]|[\w.-]+)/gi;

/** Gives a function from a reply to its label, or to undefined if it names none or several. */
export function labelMatcher(labels: readonly string[]): (reply: string) => string | undefined {
  const find = nameFinder(labels);

  function bare(given: string): string | undefined {
    const text = given.trim();
    const index = find(text);
    if (index !== undefined || text.length > LONGEST) return labels[index ?? -1];
    const inner = WRAPPINGS.map((wrapping) => wrapping.exec(text)?.[2]).find(Boolean);
    return inner === undefined ? undefined : bare(inner);
  }

  const sole = (found: (string | undefined)[]) => (new Set(found).size === 1 ? found[0] : undefined);

  /** The labels after "Answer:" if there are any, and otherwise those that have a line to themselves. */
  function inProse(text: string): string | undefined {
    const lines = text.split('\n').map((line) => line.trim().replace(/^\*\*([^*]+)\*\*$/, '$1'));
    const stated = [...lines.join('\n').matchAll(STATED)];
    const finals = stated.filter(([, final]) => final);
    const candidates = [finals.map((match) => match[2]), stated.map((match) => match[2]), lines];
    const named = candidates.map((texts) => texts.flatMap((each) => bare(each) ?? []));
    return sole(named.find((found) => found.length > 0) ?? []);
  }

  function inJson(text: string): (string | undefined)[] {
    return Array.from(text.matchAll(JSON_ANSWER), ([, value]) => {
      try {
        return value === 'null' ? undefined : bare(String(JSON.parse(value)));
      } catch {
        return undefined;
      }
    });
  }

  return (reply) => {
    const text = withoutReasoning(reply);
    const answers = inJson(text);
    return answers.length > 0 ? sole(answers) : (bare(text) ?? inProse(text));
  };
}
