/** Finds what a marking has kept among the objects that never move. Nothing may have been swept since. */

import { countTrailingZeros, type i32, load32 } from "@flatplane/kernel-compiler/machine";
import { PAGE_BYTES, type Value } from "@flatplane/layout";
import { shapeOf } from "@flatplane/layout/kernel";
import { MARKS_OFFSET, PageKind } from "../../state.ts";
import { addressOf, objectAt } from "../extent.ts";
import { bitOf, markWordOf } from "../spaces/bitmaps.ts";
import { largeObjectOf, runOf } from "../spaces/large-objects.ts";
import { kindAt, pageOf, pagesEnd } from "../spaces/pages.ts";

const BYTES_PER_MARK_WORD = 128;

/** The first object of this shape at or after an address; or 0. */
export function findKeptFixed(shape: Value, from: i32): Value {
  for (let page = pageOf(from); page < pagesEnd(); page += PAGE_BYTES) {
    if (kindAt(page) === PageKind.Fixed) {
      const found = findOnPage(shape, Math.max(from, page), page + MARKS_OFFSET);
      if (found !== 0) return found;
    } else if (kindAt(page) === PageKind.Large && runOf(page) === page) {
      const object = largeObjectOf(page);
      if (addressOf(object) >= from && shapeOf(object) === shape) return object;
    }
  }
  return 0 as Value;
}

function findOnPage(shape: Value, from: i32, end: i32): Value {
  let mask = -bitOf(from) | 0;
  for (let block = from & -BYTES_PER_MARK_WORD; block < end; block += BYTES_PER_MARK_WORD) {
    for (let bits = load32(markWordOf(block)) & mask; bits !== 0; bits &= bits - 1) {
      const object = objectAt(block + (countTrailingZeros(bits) << 2));
      if (shapeOf(object) === shape) return object;
    }
    mask = -1;
  }
  return 0 as Value;
}
