import { marked, mention, type Placed, withMentions } from './mention.js';

/** A place in an input. Rows, lines and fields count from 1; only text files have lines. */
export interface Place {
  file: string;
  row?: number;
  line?: number;
  field?: number;
  column?: string;
  /** What is wrong just here. */
  text: string;
}

/** An option that the user must set, because the columns do not settle it. */
export interface RoleQuestion {
  option: string;
  candidates: string[];
}

/** Bad input or usage, as data: it crosses threads, and each front end shows it in its own way. */
export interface Problem {
  code: string;
  /** Names the file, the place, what was found and what to do. */
  message: string;
  places?: Place[];
  question?: RoleQuestion;
  /** The options that its text names. */
  mentions?: Placed[];
}

export class InputError extends Error {
  override name = 'InputError';
  readonly problem: Problem;

  constructor(code: string, message: string, more: Pick<Problem, 'places' | 'question'> = {}) {
    const problem = withMentions({ code, message, ...more });
    super(problem.message);
    this.problem = problem;
  }

  static of({ code, message, ...more }: Problem): InputError {
    return new InputError(code, message, more);
  }

  /** The message, to be put in a longer one: the options that it names stay data. */
  get marked(): string {
    return marked(this.problem).message;
  }
}

/** Anything thrown, as a problem. The code `internal` marks a fault of Fairset's own. */
export function toProblem(error: unknown): Problem {
  if (error instanceof InputError) return error.problem;
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof Error && 'syscall' in error) return { code: 'file-system', message };
  return { code: 'internal', message: `Fairset failed unexpectedly: ${message}` };
}

export const declined = (command: string, option: string, reason: string): InputError =>
  new InputError('option-declined', `${command} cannot take ${mention(option)}: ${reason}.`);

export const cancellation = (): InputError => new InputError('cancelled', 'Cancelled.');
