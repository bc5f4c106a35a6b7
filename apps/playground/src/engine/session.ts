import { emptyRecording, type Message, type Recording, type Request } from "./recording.ts";

/** The page's side of the worker. A guest runs without pauses, so stopping one means ending its worker. */
export class Session {
  private worker: Worker | undefined;
  private recording: Recording | undefined;
  private startTime = 0;
  private frame = 0;

  constructor(private readonly onChange: (recording: Recording) => void) {}

  run(request: Request): void {
    this.stop();
    this.worker ??= this.createWorker();
    this.recording = emptyRecording(request);
    this.startTime = performance.now();
    this.worker.postMessage(request);
    this.publish();
  }

  stop(): void {
    if (this.recording?.status === "running") this.abandon("stopped");
  }

  private abandon(status: "stopped" | "failed"): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.receive({ facts: { status, elapsedMs: performance.now() - this.startTime } });
  }

  private createWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    // A worker that was ended may still have messages on their way.
    worker.onmessage = ({ data }: MessageEvent<Message>) => worker === this.worker && this.receive(data);
    worker.onerror = ({ message }) => {
      this.receive({
        log: "output",
        item: { text: `The engine failed: ${message ?? "it did not load"}\n`, isError: true },
      });
      this.abandon("failed");
    };
    return worker;
  }

  private receive(message: Message): void {
    const recording = this.recording!;
    if ("facts" in message) this.recording = { ...recording, ...message.facts };
    else (recording[message.log] as unknown[]).push(message.item);
    this.frame ||= requestAnimationFrame(() => this.publish());
  }

  private publish(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.onChange({ ...this.recording! });
  }
}
