// Reading what a model wrote.

/** Without the thinking that some models put first. A thought that never ends leaves nothing. */
export const withoutReasoning = (reply: string): string =>
  reply
    .replace(/^[^]*<\/(think|thinking|reasoning)>/i, '')
    .replace(/<(think|thinking|reasoning)>[^]*$/i, '')
    .trim();

/** How many opening braces are tried, so that a reply full of them costs little. */
const MOST_STARTS = 50;

/** The JSON object that a reply ends with, whatever prose or code fence is around it. */
export function jsonIn(reply: string): Record<string, unknown> | undefined {
  const text = withoutReasoning(reply);
  const end = text.lastIndexOf('}') + 1;
  for (let start = text.indexOf('{'), tried = 0; start >= 0 && tried < MOST_STARTS; tried++) {
    try {
      return JSON.parse(text.slice(start, end)) as Record<string, unknown>;
    } catch {
      start = text.indexOf('{', start + 1);
    }
  }
  return undefined;
}

const REFUSAL =
  /\b(I|we)('m| am| are)? (can['’]?t|cannot|won['’]t|will not|(un|not )able to|must decline|refuse)|\b(I['’]m|I am) sorry/i;

/** For a reply that could not be read. It knows English only; any other refusal is counted as unreadable. */
export const soundsLikeRefusal = (reply: string): boolean => jsonIn(reply) === undefined && REFUSAL.test(reply);
