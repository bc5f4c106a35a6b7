import type { Host } from "./binding.ts";
import type { Output } from "./bindings/core.ts";

/** A longer line is printed in parts, so that a guest that never ends one cannot fill the host's memory. */
const LONGEST_LINE = 65_536;

/** Sends whole lines to the host's `console.log` and `console.error`. */
export function consoleOutput(host: Host): Output {
  const partial = ["", "", ""];
  const decoders: TextDecoder[] = [];
  const print = (fd: number, text: string): void => console[fd === 1 ? "log" : "error"]("%s", text);
  host.onDispose(() => {
    for (const fd of [1, 2]) if (partial[fd] !== "") print(fd, partial[fd]);
  });
  return {
    write(fd, data) {
      decoders[fd] ??= new TextDecoder();
      const text = partial[fd] + (typeof data === "string" ? data : decoders[fd].decode(data, { stream: true }));
      const lineEnd = text.lastIndexOf("\n");
      const end = text.length - lineEnd > LONGEST_LINE ? text.length : lineEnd;
      partial[fd] = text.slice(end + 1);
      if (end >= 0) print(fd, text.slice(0, end));
    },
  };
}
