// Requests to the server. Their URLs are relative to the page's URL, so they include its secret key.
import type { Calls, Problem } from "./protocol";

/** The failure of a request. `problems` lists the errors in the rules, if those are the cause. */
export class Failure extends Error {
  constructor(message: string, readonly problems: Problem[] = []) {
    super(message);
  }
}

/** The failure of a request that did not reach the server, or that a restarted server refused for its old key. */
export class NoAnswer extends Failure {}

export interface Context {
  folder?: string;
  drafts?: Record<string, { text: string; version: string }>;
}

export async function request<Name extends keyof Calls>(name: Name, args: Calls[Name][0], context: Context = {}): Promise<Calls[Name][1]> {
  let response: Response, body: string;
  try {
    response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify({ ...context, args }) });
    body = await response.text();
  } catch {
    throw new NoAnswer('rulegen does not answer. Start "rulegen serve" again; your unsaved work is kept in this browser.');
  }
  if (response.headers.get("Content-Type") !== "application/json") throw new (response.status === 403 ? NoAnswer : Failure)(body.trim());
  const reply: unknown = JSON.parse(body, (_, value: unknown) => value ?? []); // Go encodes an empty slice as null.
  if (response.ok) return reply as Calls[Name][1];
  const { error, problems } = reply as { error: string; problems: Problem[] };
  throw new Failure(error, problems);
}

export function messageOf(error: unknown) {
  return error instanceof Error ? error.message : String(error);
}
