import { type MemoryView, PAGE_BYTES, PAGE_FLAGS, PAGE_HEADER_BYTES, PageFlag, State } from "@flatplane/layout";
import type { SpaceSizes } from "./collector.ts";
import {
  AREA_BYTES,
  HeapState,
  LargeHeader,
  PAGE_ENTRIES,
  PAGE_ENTRY_BYTES,
  PAGE_KINDS,
  PageEntry,
  PageHeader,
  PageKind,
  ThreadState,
} from "./state.ts";

const WASM_PAGE_BYTES = 65536;

export interface Page {
  readonly address: number;
  readonly kind: number;
}

/** The pages that are in use. A large object is listed once, by its first. */
export function listPages(view: MemoryView): Page[] {
  const pages: Page[] = [];
  for (let index = 0, count = view.load32(HeapState.pageCount); index < count; ) {
    const page = { address: index * PAGE_BYTES, kind: view.loadU8(PAGE_KINDS, index) };
    if (page.kind !== PageKind.Free) pages.push(page);
    index += isLarge(page) ? view.load32(page.address, LargeHeader.pages) : 1;
  }
  return pages;
}

export const isLarge = ({ kind }: Page): boolean => kind === PageKind.Large || kind === PageKind.YoungLarge;

export function measureSpaces(view: MemoryView): SpaceSizes {
  const sizes = { young: 0, old: 0, fixed: 0, large: 0, committed: view.load32(HeapState.committedBytes) };
  for (const page of listPages(view)) {
    const { address, kind } = page;
    if (isLarge(page)) sizes.large += view.load32(address, LargeHeader.chargedBytes);
    else if (kind >= PageKind.Nursery) sizes.young += youngBytesOn(view, address);
    else if (kind === PageKind.Fixed) sizes.fixed += view.load32(address, PageHeader.usedBytes);
    else if (kind <= PageKind.Candidate) sizes.old += view.load32(address, PageHeader.usedBytes);
  }
  sizes.fixed -= view.load32(ThreadState.fixedLimit) - view.load32(ThreadState.fixedTop);
  sizes.old -= view.load32(ThreadState.oldLimit) - view.load32(ThreadState.oldTop);
  return sizes;
}

function youngBytesOn(view: MemoryView, page: number): number {
  const tops = [view.load32(State.allocationTop), view.load32(HeapState.toSpaceTop)];
  const top = tops.find((address) => (address & -PAGE_BYTES) === page);
  return top === undefined ? AREA_BYTES : top - page - PAGE_HEADER_BYTES;
}

export function ensureMemory(view: MemoryView, bytes: number): void {
  if (bytes <= view.bytes.length) return;
  view.memory.grow(Math.ceil((bytes - view.bytes.length) / WASM_PAGE_BYTES));
  view.refresh();
}

export function describePage(view: MemoryView, index: number, kind: number): void {
  view.bytes[PAGE_KINDS + index] = kind;
  view.bytes[PAGE_FLAGS + index] = kind <= PageKind.Large ? PageFlag.From : PageFlag.To;
  const entry = PAGE_ENTRIES + index * PAGE_ENTRY_BYTES;
  view.bytes.fill(0, entry, entry + PAGE_ENTRY_BYTES);
}

export function setPageEntry(view: MemoryView, page: number, field: keyof typeof PageEntry, word: number): void {
  view.store32((page / PAGE_BYTES) * PAGE_ENTRY_BYTES, PageEntry[field], word);
}

/** The memory starts out with this much of the stack, which is all that most guests need. */
export const FIRST_STACK_BYTES = WASM_PAGE_BYTES;

/** Takes the lowest run of free pages for the guest's stack, but for `spare` at its start. Returns its address. */
export function reserveStack(view: MemoryView, count: number, spare: number): number {
  const described = view.load32(HeapState.pageCount);
  let first = spare;
  for (let index = 0; index < described && index < first + count; index++) {
    if (view.loadU8(PAGE_KINDS, index) !== PageKind.Free) first = index + 1 + spare;
  }
  ensureMemory(view, first * PAGE_BYTES + FIRST_STACK_BYTES);
  for (let index = described; index < first; index++) describePage(view, index, PageKind.Free);
  for (let index = first; index < first + count; index++) describePage(view, index, PageKind.Stack);
  view.store32(HeapState.pageCount, 0, Math.max(described, first + count));
  view.store32(HeapState.pagesInUse, 0, view.load32(HeapState.pagesInUse) + count);
  return first * PAGE_BYTES;
}
