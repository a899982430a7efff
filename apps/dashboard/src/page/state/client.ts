import type { Calls } from "../../server/calls.js";

export type CallName = keyof Calls;
export type Input<Name extends CallName> = Parameters<Calls[Name]>[0];
export type Output<Name extends CallName> = Awaited<ReturnType<Calls[Name]>>;

/** The server gave no answer, so a change that was asked for may or may not have been made. */
export class NoAnswer extends Error {
  constructor() {
    super("The dashboard's server did not answer. Try again: nothing is done twice.");
  }
}

export class Refusal extends Error {
  constructor(
    readonly code: string,
    msg: string,
  ) {
    super(msg);
  }
}

/** The token is the query of the page's address. */
export const withToken = (path: string) => path + location.search;

export async function ask<Name extends CallName>(
  name: Name,
  input: Input<Name>,
  options?: Pick<RequestInit, "keepalive">,
): Promise<Output<Name>> {
  const { ok, answer } = await post(name, input, options).catch(() => {
    throw new NoAnswer();
  });
  if (!ok) throw new Refusal(answer.error.code, answer.error.msg);
  return answer;
}

async function post(name: string, input: unknown, options?: RequestInit) {
  const response = await fetch(withToken(`/api/${name}`), {
    ...options,
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(input),
  });
  return { ok: response.ok, answer: await response.json() };
}
