import { InputError, type Problem } from './problem.js';

/** Pairs the questions that go to another thread with the replies that come back. */
export class Replies<Value> {
  readonly #waiting = new Map<number, (value: Value | undefined, problem?: Problem) => void>();
  #asked = 0;

  ask(send: (id: number) => void): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#asked, (value, problem) =>
        problem ? reject(new InputError(problem.code, problem.message)) : resolve(value as Value),
      );
      send(this.#asked);
    });
  }

  settle(id: number, value: Value | undefined, problem?: Problem): void {
    this.#waiting.get(id)?.(value, problem);
    this.#waiting.delete(id);
  }
}
