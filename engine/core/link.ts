// Calls between threads and processes, as JSON-RPC 2.0. What is thrown on one side is an `InputError` on the other.
import {
  createJSONRPCErrorResponse,
  JSONRPCClient,
  type JSONRPCErrorException,
  JSONRPCServer,
  JSONRPCServerAndClient,
} from 'json-rpc-2.0';
import { InputError, type Problem, toProblem } from './problem.js';

type Methods<Side> = { [Name in keyof Side]: (params: never) => unknown };
/** The first code that the protocol leaves to applications. */
const FAILED = -32000;

/** One end of a channel. It serves the methods `own`, and calls those of `Other`. */
export class Link<Other extends Methods<Other>> {
  readonly #rpc: JSONRPCServerAndClient;
  #closed?: Error;

  constructor(post: (message: object) => void, own: Record<string, (params: never) => unknown>) {
    const quiet = { errorListener: () => {} };
    const server = new JSONRPCServer(quiet);
    server.mapErrorToJSONRPCErrorResponse = (id, error: Error) => {
      const problem = toProblem(error);
      return createJSONRPCErrorResponse(id, FAILED, problem.message, { problem, stack: error.stack });
    };
    for (const [name, method] of Object.entries(own)) server.addMethod(name, method as (params: unknown) => unknown);
    this.#rpc = new JSONRPCServerAndClient(server, new JSONRPCClient(post), quiet);
  }

  readonly receive = (message: unknown): void => void this.#rpc.receiveAndSend(message);

  /** A result of `undefined` arrives as null. */
  async call<Name extends keyof Other & string>(
    name: Name,
    params: Parameters<Other[Name]>[0],
  ): Promise<Awaited<ReturnType<Other[Name]>>> {
    if (this.#closed) throw this.#closed;
    try {
      return (await this.#rpc.request(name, params)) as Awaited<ReturnType<Other[Name]>>;
    } catch (error) {
      const data = (error as JSONRPCErrorException).data as { problem: Problem; stack?: string } | undefined;
      if (!data) throw this.#closed ?? error;
      throw Object.assign(InputError.of(data.problem), { stack: data.stack });
    }
  }

  /** It is sent at once, even by a thread that never yields, and gets no answer. */
  notify<Name extends keyof Other & string>(name: Name, params: Parameters<Other[Name]>[0]): void {
    this.#rpc.notify(name, params);
  }

  /** The other end has gone: every call, waiting or yet to come, fails with `reason`. */
  close(reason: Error): void {
    this.#closed ??= reason;
    this.#rpc.rejectAllPendingRequests(reason.message);
  }
}
