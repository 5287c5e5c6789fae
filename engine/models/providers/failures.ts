// What each server's errors mean for a run.
import { APICallError } from '@ai-sdk/provider';
import { CallError } from '../model.js';

/** OpenAI's code, Anthropic's two messages, and the name that Google gives a daily quota. */
const SPENT = /insufficient_quota|credit balance is too low|reached your specified .*usage limits|PerDay/;
/** Google answers a wrong key with 400. */
const WRONG_KEY = /API_KEY_INVALID/;
const NO_SERVER = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CERT|SSL/i;
const LONGEST_QUOTE = 300;

/** In milliseconds: from OpenAI's own header, the standard one (seconds or a date), or Google's `RetryInfo`. */
function delayOf({ responseHeaders: headers = {}, responseBody = '' }: APICallError): number | undefined {
  const delays = [
    Number(headers['retry-after-ms']),
    Number(headers['retry-after']) * 1000,
    Date.parse(headers['retry-after']) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1]) * 1000,
  ];
  const delay = delays.find(Number.isFinite);
  return delay !== undefined && delay > 0 ? delay : undefined;
}

const causesOf = (error: unknown): string =>
  error instanceof Error
    ? `${(error as NodeJS.ErrnoException).code ?? ''} ${error.message} ${causesOf(error.cause)}`
    : '';

export interface Server {
  url: string;
  hasKey: boolean;
  /** It has answered before, so if it cannot be reached now it may be restarting. */
  reached: boolean;
  redact: (text: string) => string;
}

export function toCallError(error: unknown, { url, hasKey, reached, redact }: Server): CallError {
  const quote = (text: string) => redact(text).replace(/\s+/g, ' ').trim().slice(0, LONGEST_QUOTE).replace(/\.?$/, '.');
  const message = error instanceof Error ? error.message : String(error);
  if (!APICallError.isInstance(error) || error.statusCode === undefined) {
    if (!reached && NO_SERVER.test(causesOf(error))) {
      const remedy = 'Check the address, and that the server is running.';
      return new CallError('fatal', 'no-server', `${url} cannot be reached: ${quote(message)} ${remedy}`);
    }
    return new CallError('transient', 'server-fault', `The call to ${url} failed: ${quote(message)}`);
  }
  const { statusCode: status, responseBody: body = '' } = error;
  const said = `${url} answered ${status}: ${quote(error.data === undefined && body ? body : message)}`;
  if (status === 402 || (status >= 400 && SPENT.test(body))) {
    return new CallError('fatal', 'quota', `The quota is spent. ${said}`);
  }
  if (status === 401 || status === 403 || WRONG_KEY.test(body)) {
    const found = hasKey ? 'The key was refused.' : 'The server wants a key, and none is set for it.';
    return new CallError('fatal', 'bad-key', `${found} ${said}`);
  }
  if (status === 404 || status === 405) {
    const remedy = "Check the model's name, and the address, which usually ends in /v1.";
    return new CallError('fatal', 'no-model', `${said} ${remedy}`);
  }
  if (status >= 300 && status < 400) {
    const remedy = 'Prompts and keys go only to the address that you gave, so give the final one.';
    return new CallError('fatal', 'redirected', `${url} redirects elsewhere. ${remedy}`);
  }
  if (status < 300 && !reached && !error.isRetryable && /^\s*</.test(body)) {
    return new CallError(
      'fatal',
      'bad-reply',
      `${url} answered with a web page. A model's address usually ends in /v1.`,
    );
  }
  if (status === 429 || status === 529) return new CallError('busy', 'rate-limit', said, delayOf(error));
  if (error.isRetryable || status < 300) return new CallError('transient', 'server-fault', said, delayOf(error));
  return new CallError('rejected', 'rejected', said);
}
