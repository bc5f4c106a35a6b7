/** https://fetch.spec.whatwg.org/, over the host's `fetch`. */

import type { ResponseHead } from "../../bindings/fetch.ts";
import { bind } from "../host.ts";
import { tagClasses } from "../names.ts";
import { requestPromise } from "../requests.ts";
import { AbortSignal } from "./abort.ts";
import { Body } from "./body.ts";
import { Headers } from "./headers.ts";
import { URL } from "./url.ts";

type HeadersGiven = ConstructorParameters<typeof Headers>[0];

interface RequestOptions {
  method?: string;
  headers?: HeadersGiven;
  body?: unknown;
  redirect?: RequestRedirect;
  signal?: AbortSignal | null;
}

interface ResponseOptions {
  status?: number;
  statusText?: string;
  headers?: HeadersGiven;
}

/** A body of this size is read without being asked for, which frees its connection even if it never is. */
const READ_AHEAD_BYTES = 64 * 1024;

export class Request extends Body {
  readonly url: string;
  readonly method: string;
  readonly redirect: RequestRedirect;
  readonly signal: AbortSignal;

  constructor(input: unknown, options: RequestOptions = {}) {
    const base = input instanceof Request ? input : undefined;
    super(options.body ?? (base && Body.share(base)), new Headers(options.headers ?? base?.headers));
    const url = URL.parse(base?.url ?? input);
    if (!url) throw new TypeError(`Failed to parse URL from ${input}`);
    const method = options.method ?? base?.method ?? "GET";
    this.url = url.toString();
    this.method = /^(get|head|post|put|delete|options)$/i.test(method) ? method.toUpperCase() : method;
    this.redirect = options.redirect ?? base?.redirect ?? "follow";
    this.signal = options.signal ?? base?.signal ?? new AbortSignal();
    if (!Body.isEmpty(this) && /^(GET|HEAD)$/.test(this.method))
      throw new TypeError("Request with GET/HEAD method cannot have body.");
  }

  clone(): Request {
    return new Request(this);
  }
}

export class Response extends Body {
  status: number;
  readonly statusText: string;
  type = "default";
  url = "";
  redirected = false;

  constructor(body?: unknown, { status = 200, statusText = "", headers }: ResponseOptions = {}) {
    super(body, new Headers(headers));
    if (!(status >= 200 && status <= 599))
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    this.status = status;
    this.statusText = statusText;
  }

  static json(data: unknown, options: ResponseOptions = {}): Response {
    const headers = new Headers(options.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(JSON.stringify(data), { ...options, headers });
  }

  static redirect(url: unknown, status = 302): Response {
    return new Response(null, { status, headers: { location: new URL(url).toString() } });
  }

  static error(): Response {
    return Object.assign(new Response(), { status: 0, type: "error" });
  }

  get ok(): boolean {
    return this.status >= 200 && this.status < 300;
  }

  clone(): Response {
    const { status, statusText, headers, type, url, redirected } = this;
    return Object.assign(new Response(Body.share(this), { statusText, headers }), { status, type, url, redirected });
  }
}

/** Frees the connection of a body that was dropped unread. */
const abandoned = new FinalizationRegistry<() => void>((finish) => finish());

/** `step` makes one request of the host, and `finish` lets the connection go. */
function receive(step: () => Promise<Uint8Array | null>, finish: () => void): AsyncIterable<Uint8Array> {
  const early: Promise<Uint8Array | null>[] = [];
  let isAsked = false;
  function readAhead(room: number): void {
    const next = step();
    early.push(next);
    next.then((chunk) => {
      if (!chunk) finish();
      else if (!isAsked && room > chunk.length) readAhead(room - chunk.length);
    }, finish);
  }
  readAhead(READ_AHEAD_BYTES);
  async function* chunks() {
    isAsked = true;
    try {
      for (let chunk = await early.shift(); chunk; chunk = await (early.shift() ?? step())) yield chunk;
    } finally {
      finish();
    }
  }
  const body = chunks();
  abandoned.register(body, finish);
  return body;
}

export async function fetch(input: unknown, options?: RequestOptions): Promise<Response> {
  const host = bind("fetch");
  const request = new Request(input, options);
  const { url, method, redirect, signal } = request;
  const body = Body.isEmpty(request) ? undefined : await request.bytes();
  signal.throwIfAborted();
  const handle = host.open();
  const finish = (): void => {
    signal.removeEventListener("abort", finish);
    host.close(handle);
  };
  const step = <Result>(start: (id: number) => void): Promise<Result> =>
    requestPromise<Result>(start).catch((error) => {
      finish();
      throw signal.aborted ? signal.reason : error;
    });
  signal.addEventListener("abort", finish);
  const { hasBody, headers, statusText, ...rest } = await step<ResponseHead>((id) =>
    host.send(id, handle, { url, method, redirect, headers: [...request.headers] }, body),
  );
  if (!hasBody) finish();
  const content = hasBody ? receive(() => step((id) => host.read(id, handle)), finish) : null;
  return Object.assign(new Response(content, { headers, statusText }), rest, { type: "basic" });
}

tagClasses({ Request, Response });
