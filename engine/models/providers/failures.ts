// What each server's errors mean for a run.
import { APICallError } from '@ai-sdk/provider';
import * as z from 'zod';
import { CallError } from '../model.js';

/** OpenAI's code, Anthropic's two messages, and the name that Google gives a daily quota. */
const SPENT = /insufficient_quota|credit balance is too low|reached your specified .*usage limits|PerDay/;
/** Google answers a wrong key with 400. */
const WRONG_KEY = /API_KEY_INVALID/;
/** The marks of a content filter: Azure's, OpenRouter's, OpenAI's and Anthropic's. */
const FILTERED = new RegExp(
  [
    'content_filter\\b|ResponsibleAIPolicyViolation',
    'content_policy_violation|flagged_input|"error_type":\\s*"refusal"|Request blocked:',
    'flagged as potentially violating',
    'blocked by content filtering policy',
  ].join('|'),
);
const NO_SERVER = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|SSL/i;
const UNTRUSTED = /CERT_|_CERT|UNABLE_TO_VERIFY|certificate/;
const LONGEST_QUOTE = 300;

/** A response that is no answer. */
export interface ErrorResponse {
  status: number;
  body: string;
  headers?: Record<string, string>;
}

export interface Server {
  url: string;
  hasKey: boolean;
  /** It has answered before, so if it cannot be reached now it may be restarting. */
  reached: boolean;
  redact: (text: string) => string;
}

const stated = z.object({ error: z.looseObject({ message: z.string(), code: z.unknown().optional() }) });
/** OpenRouter gives 200 once a model has begun, and puts a later error beside the choices or within one. */
const errorShape = z.union([stated, z.object({ choices: z.tuple([stated]) }).transform(({ choices }) => choices[0])]);

function errorIn(body: string) {
  try {
    return errorShape.safeParse(JSON.parse(body)).data?.error;
  } catch {
    return undefined;
  }
}

/** In milliseconds: from OpenAI's own header, the standard one (seconds or a date), or Google's `RetryInfo`. */
function delayOf({ headers = {}, body }: ErrorResponse): number | undefined {
  const delays = [
    Number(headers['retry-after-ms']),
    Number(headers['retry-after']) * 1000,
    Date.parse(headers['retry-after']) - Date.now(),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const delay = delays.find(Number.isFinite);
  return delay !== undefined && delay > 0 ? delay : undefined;
}

const quote = (text: string, { redact }: Server) =>
  redact(text).replace(/\s+/g, ' ').trim().slice(0, LONGEST_QUOTE).replace(/\.?$/, '.');

/** The response behind an error of the SDK, if there was one. */
export const responseOf = (error: unknown): ErrorResponse | undefined =>
  APICallError.isInstance(error) && error.statusCode !== undefined
    ? { status: error.statusCode, body: error.responseBody ?? error.message, headers: error.responseHeaders }
    : undefined;

/** What a content filter said, if one gave this response. */
export function filterIn({ status, body }: ErrorResponse, server: Server): string | undefined {
  if (![200, 400, 403].includes(status) || !FILTERED.test(body)) return undefined;
  return quote(errorIn(body)?.message ?? 'No reason was given', server);
}

export function responseError(response: ErrorResponse, server: Server): CallError {
  const { url, hasKey, reached } = server;
  const { body } = response;
  const error = errorIn(body);
  const status = response.status === 200 && typeof error?.code === 'number' ? error.code : response.status;
  const said = `${url} answered ${status}: ${quote(error?.message ?? body, server)}`;
  const fatal = (code: string, message: string) => new CallError('fatal', code, message);
  if (status === 402 || (status >= 400 && SPENT.test(body))) return fatal('quota', `The quota is spent. ${said}`);
  if (status === 401 || status === 403 || WRONG_KEY.test(body)) {
    return fatal(
      'bad-key',
      `${hasKey ? 'The key was refused' : 'The server wants a key, and none is set for it'}. ${said}`,
    );
  }
  if (status === 404 || status === 405) {
    return fatal('no-model', `${said} Check the model's name, and the address, which usually ends in /v1.`);
  }
  if (status === 407)
    return fatal('proxy', `The proxy wants a user name and password before it passes calls to ${url}.`);
  if (status >= 300 && status < 400) {
    const remedy = 'Prompts and keys go only to the address that you gave, so give the final one.';
    return fatal('redirected', `${url} redirects elsewhere. ${remedy}`);
  }
  if (status < 300 && !reached && /^\s*</.test(body)) {
    return fatal('bad-reply', `${url} answered with a web page. A model's address usually ends in /v1.`);
  }
  if (status === 429 || status === 529) return new CallError('busy', 'rate-limit', said, delayOf(response));
  if (status >= 400 && status < 500 && status !== 408 && status !== 409)
    return new CallError('rejected', 'rejected', said);
  const failure = status === 503 && /loading model/i.test(body) ? 'loading' : 'transient';
  return new CallError(failure, 'server-fault', said, delayOf(response));
}

export function toCallError(error: unknown, server: Server): CallError {
  const response = responseOf(error);
  if (response) return responseError(response, server);
  const causes: NodeJS.ErrnoException[] = [];
  for (let cause = error; cause instanceof Error; cause = cause.cause) causes.push(cause);
  const own = causes.find((cause) => cause instanceof CallError);
  if (own) return own;
  const all = causes.map(({ code = '', message }) => `${code} ${message}`).join(' ');
  const said = quote(causes[0]?.message ?? String(error), server);
  if (UNTRUSTED.test(all)) {
    const remedy =
      "If your company signs its own, add its root certificate to the system's for the editor, or name that file in NODE_EXTRA_CA_CERTS.";
    const found = `The certificate of ${server.url} is not trusted, so nothing was sent: ${said}`;
    return new CallError('fatal', 'certificate', `${found} ${remedy}`);
  }
  if (!server.reached && NO_SERVER.test(all)) {
    const remedy = 'Check the address, and that the server is running.';
    return new CallError('fatal', 'no-server', `${server.url} cannot be reached: ${said} ${remedy}`);
  }
  return new CallError('transient', 'server-fault', `The call to ${server.url} failed: ${said}`);
}
