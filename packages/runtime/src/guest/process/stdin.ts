import { Readable } from "node:stream";
import { bind } from "../host.ts";
import { request } from "../requests.ts";
import { nextTick } from "../tasks.ts";

const host = bind("process");
let wantsMore = false;
let isReading = false;

function read(): void {
  if (isReading || !wantsMore) return;
  isReading = true;
  request<Uint8Array | null>(host.readInput, (error, chunk) => {
    isReading = false;
    if (error?.code === "ECANCELED") return stdin.isPaused() ? undefined : read();
    wantsMore = false;
    if (error) stdin.destroy(error);
    else stdin.push(chunk);
  });
}

export const stdin = new Readable({
  read() {
    wantsMore = true;
    read();
  },
  destroy(error, done) {
    wantsMore = false;
    host.cancelInput();
    done(error);
  },
});

Object.assign(stdin, { fd: 0 }, bind("core").terminalSize(0) && { isTTY: true });
// A paused input does not keep the program running.
stdin.on("pause", () => nextTick(() => stdin.isPaused() && host.cancelInput())).on("resume", read);
