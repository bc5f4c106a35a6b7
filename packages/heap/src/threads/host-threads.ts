/** Threads as Node and a page have them. */

export interface Thread {
  postMessage(message: unknown, transfer?: MessagePort[]): void;
  terminate(): unknown;
}

const nodeThreads = (): typeof import("node:worker_threads") | undefined =>
  globalThis.process?.getBuiltinModule?.("node:worker_threads");

/** Throws where threads cannot work. */
export function requireThreads(): void {
  if (nodeThreads()) return;
  if (globalThis.process?.versions?.node) throw new Error("Threads cannot be used: they need Node 20.16 or later");
  if (typeof Worker === "undefined") throw new Error("Threads cannot be used: this host has no workers");
  if (!globalThis.crossOriginIsolated) {
    throw new Error(
      "Threads cannot be used: this page is not cross-origin isolated. Serve it with the headers " +
        '"Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp".',
    );
  }
}

export function countProcessors(): number {
  return globalThis.process?.getBuiltinModule?.("node:os").availableParallelism() ?? navigator.hardwareConcurrency;
}

const NEVER_STARTED: Thread = { postMessage() {}, terminate() {} };

/**
 * Runs a script whose function `serve` is called with each message. The thread never keeps the process alive. One that
 * the host refuses to start is as one that never answers.
 */
export function startThread(source: string, onDeath: (thread: Thread) => void): Thread {
  const threads = nodeThreads();
  try {
    return threads ? startInNode(threads, source, onDeath) : startInPage(source, onDeath);
  } catch {
    return NEVER_STARTED;
  }
}

function startInNode(
  threads: typeof import("node:worker_threads"),
  source: string,
  onDeath: (thread: Thread) => void,
): Thread {
  const listen = `process.getBuiltinModule("node:worker_threads").parentPort.on("message", serve);`;
  const worker = new threads.Worker(`${source}\n${listen}`, { eval: true, execArgv: [] });
  const thread = worker as unknown as Thread;
  worker.on("error", () => {});
  worker.on("exit", () => onDeath(thread));
  worker.unref();
  return thread;
}

function startInPage(source: string, onDeath: (thread: Thread) => void): Thread {
  const script = new Blob([`${source}\nonmessage = ({ data }) => serve(data);`], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(script));
  const thread = worker as Thread;
  // Without a message, the page's policy forbids the worker, and would forbid the next.
  worker.onerror = (event) => event.message && onDeath(thread);
  return thread;
}

/** Messages from a thread. Node gives them up at any time; a page only when its event loop has had a turn. */
export class Inbox<Message> {
  readonly port: MessagePort;
  /** For the thread. */
  readonly farEnd: MessagePort;
  private readonly delivered: Message[] = [];
  private readonly threads = nodeThreads();

  constructor() {
    ({ port1: this.port, port2: this.farEnd } = new MessageChannel());
    if (!this.threads) this.port.onmessage = ({ data }) => this.delivered.push(data);
  }

  take(): Message | undefined {
    return this.threads ? this.threads.receiveMessageOnPort(this.port as never)?.message : this.delivered.shift();
  }
}
