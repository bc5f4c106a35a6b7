import { Heap, type HeapImage, initialMemoryPages, requireThreads } from "@flatplane/heap";
import { type Build, precompiledInterpreter } from "./build.ts";
import { type KernelClient, KernelLink } from "./kernel-link.ts";
import type { Limits } from "./limits.ts";
import type { EngineOptions } from "./options.ts";
import { stackBytesFor } from "./stacks.ts";

/** Enough to make the startup image in. */
const IMAGE_PAGES = 16;

/** Gets a memory and a kernel, new or used, and puts a heap in it. Without an image, that has only its static objects. */
export function openMemory(
  build: Build,
  image: HeapImage | undefined,
  client: KernelClient,
  limits: Limits,
  threads: boolean,
  options: EngineOptions,
): { link: KernelLink; heap: Heap } {
  const { precompiled } = options;
  if (threads) requireThreads();
  if (precompiled && threads) throw new TypeError("A precompiled isolate cannot use threads");
  const interpreter = options.interpreter ?? (precompiled ? precompiledInterpreter(precompiled) : build.interpreter);
  const link = KernelLink.acquire(interpreter, image ? initialMemoryPages(image) : 1, client, threads);
  const heapOptions = {
    limitBytes: limits.memoryMb * 2 ** 20,
    stackBytes: stackBytesFor(limits.stackDepth),
    pagesBeforeStack: image ? 1 : IMAGE_PAGES,
    isImageInPlace: link.leftImage === image,
    collector: options.collector,
    module: precompiled?.collector,
    threads,
    stress: options.flags?.stress === "gc",
  };
  return { link, heap: image ? Heap.restore(link.view, image, heapOptions) : Heap.create(link.view, heapOptions) };
}
