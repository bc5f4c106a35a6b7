/** What the host side and the guest side agree on. Only plain data and bytes pass between them. */

/** Who in the guest an event is for. */
export enum Channel {
  Drain,
  Start,
  Polled,
  BeforeExit,
  Exit,
  Recover,
  Timers,
  Immediates,
  Request,
  Net,
  Http,
  Signal,
}

/** Each call into the guest gives what it now waits for: these flags, plus `Expiry` times the time of its next timer. */
export enum Wanted {
  TimersHold = 1,
  Immediates = 2,
  ImmediatesHold = 4,
  Expiry = 8,
}

export enum NetEvent {
  Listening,
  Connection,
  Connected,
  Data,
  Written,
  Failed,
  Closed,
}

export enum HttpEvent {
  Listening,
  ServerClosed,
  Connection,
  ConnectionClosed,
  Request,
  /** A request whose client waits for leave to send its body. */
  CheckContinue,
  Upgrade,
  Continue,
  Response,
  Data,
  Trailers,
  Written,
  Aborted,
}

/** A system error. An Error would lose these fields as it crossed. */
export interface Failure {
  name: string;
  message: string;
  errno?: number;
  code?: string;
  syscall?: string;
  path?: string;
  dest?: string;
  address?: string;
  port?: number;
  hostname?: string;
  cause?: Failure;
}

export type Outcome<Result> = [failure: Failure] | [failure: undefined, result: Result];

/** A file's status crosses as a list of these, which is faster than an object. */
export const STATUS_FIELDS = [
  "dev",
  "mode",
  "nlink",
  "uid",
  "gid",
  "rdev",
  "blksize",
  "ino",
  "size",
  "blocks",
  "atimeMs",
  "mtimeMs",
  "ctimeMs",
  "birthtimeMs",
] as const;

/** A URL crosses as these, a line each. */
export const URL_PARTS = [
  "href",
  "origin",
  "protocol",
  "username",
  "password",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
] as const;

/** A program's first step. */
export type Start =
  | { kind: "file"; path: string }
  | { kind: "script"; source: string; name: string }
  | { kind: "eval"; source: string; name: string; print: boolean }
  | { kind: "line"; source: string; name: string; awaits: boolean }
  | { kind: "completion"; path: string };

/** Each global, by the guest module that exports it. */
export const GLOBALS: Record<string, string[]> = {
  console: ["console"],
  intl: ["Intl"],
  tasks: ["queueMicrotask"],
  "node/process": ["process"],
  "node/buffer": ["Buffer"],
  "timers/timeouts": ["setTimeout", "clearTimeout", "setInterval", "clearInterval"],
  "timers/immediates": ["setImmediate", "clearImmediate"],
  "web/abort": ["AbortController", "AbortSignal"],
  "web/base64": ["atob", "btoa"],
  "web/blob": ["Blob", "File"],
  "web/channel": ["MessageChannel", "MessageEvent", "MessagePort"],
  "web/clone": ["structuredClone"],
  "web/crypto": ["crypto"],
  "web/events": ["Event", "CustomEvent", "EventTarget"],
  "web/exception": ["DOMException"],
  "web/fetch": ["fetch", "Request", "Response"],
  "web/form": ["FormData"],
  "web/headers": ["Headers"],
  "web/performance": ["performance"],
  "web/streams": [
    "ReadableStream",
    "ReadableStreamDefaultReader",
    "ReadableStreamDefaultController",
    "WritableStream",
    "WritableStreamDefaultWriter",
    "TransformStream",
    "ByteLengthQueuingStrategy",
    "CountQueuingStrategy",
    "TextEncoderStream",
    "TextDecoderStream",
  ],
  "web/text": ["TextEncoder", "TextDecoder"],
  "web/url": ["URL", "URLSearchParams"],
};
