import { load } from "../host.ts";
import { tagClasses } from "../names.ts";
import { bytesOf, joinBytes, TextDecoder, TextEncoder } from "./text.ts";

const contents = new WeakMap<object, Uint8Array<ArrayBuffer>>();

/** The bytes of a Blob, a buffer or a view, or else of the value's text. They are not copied. */
export function contentOf(part: unknown): Uint8Array {
  if (part instanceof Blob) return contents.get(part)!;
  return part instanceof ArrayBuffer || ArrayBuffer.isView(part) ? bytesOf(part) : new TextEncoder().encode(`${part}`);
}

export class Blob {
  readonly size: number;
  readonly type: string;

  constructor(parts: Iterable<unknown> = [], options?: { type?: string }) {
    const bytes = joinBytes(Array.from(parts, contentOf));
    contents.set(this, bytes);
    this.size = bytes.length;
    this.type = /[^ -~]/.test(options?.type ?? "") ? "" : (options?.type ?? "").toLowerCase();
  }

  slice(start?: number, end?: number, type?: string): Blob {
    return new Blob([contentOf(this).subarray(start, end)], { type });
  }

  async bytes(): Promise<Uint8Array> {
    return contentOf(this).slice();
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return contentOf(this).slice().buffer;
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(contentOf(this));
  }

  stream(): unknown {
    return load<typeof import("./streams.ts")>("web/streams").ReadableStream.from([contentOf(this).slice()]);
  }
}

export class File extends Blob {
  readonly name: string;
  readonly lastModified: number;

  constructor(parts: Iterable<unknown>, name: string, options?: { type?: string; lastModified?: number }) {
    super(parts, options);
    this.name = `${name}`;
    this.lastModified = options?.lastModified ?? Date.now();
  }
}

tagClasses({ Blob, File });
