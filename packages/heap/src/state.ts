/** The heap's bookkeeping in memory, which the mutator's kernel, the collector and the host all read. */

import { enumerate, HEAP_STATE, MAX_PAGES, PAGE_BYTES, PAGE_HEADER_BYTES, STATIC_END } from "@flatplane/layout";

/** What a page is used for. The order makes ranges. */
export const PageKind = {
  Old: 0,
  /** Old, and never moved. */
  Fixed: 1,
  /** Old, and to be emptied when the current marking ends. */
  Candidate: 2,
  /** Any page of an old large object. */
  Large: 3,
  Free: 4,
  Stack: 5,
  /** The collector's worklists. */
  Scratch: 6,
  /** Being filled by the running scavenge. */
  ToSpace: 7,
  Nursery: 8,
  /** Its objects have been copied once. */
  Survivor: 9,
  YoungLarge: 10,
} as const;

/** Beside the barrier's PageFlag bits: the page's mark bits are those of the last marking. */
export const UNSWEPT = 4;
/** During a marking with helpers: the page may have tenured objects that are not initialized yet. */
export const UNSETTLED = 8;

/** A bitmap has one bit for each word of a page. */
export const BITMAP_BYTES = PAGE_BYTES / 32;
/** A page of small objects is a header, the objects, the mark bitmap and the slot bitmap. */
export const MARKS_OFFSET = PAGE_BYTES - 2 * BITMAP_BYTES;
export const SLOTS_OFFSET = PAGE_BYTES - BITMAP_BYTES;
export const AREA_BYTES = MARKS_OFFSET - PAGE_HEADER_BYTES;
/** Anything larger gets pages of its own. */
export const MAX_SMALL_BYTES = (AREA_BYTES / 4) & ~3;
/** The pages above these are kept for a collection to work in. */
export const MAX_GUEST_PAGES = MAX_PAGES - 256;
/** What the guest may take of those between two safepoints. */
export const EXCESS_PAGES = 16;
/** This leaves 137 pages for the marking list, and the rest for a scavenge. */
export const SCRATCH_CEILING = MAX_PAGES - 200;
export const MAX_LIMIT_BYTES = MAX_GUEST_PAGES * PAGE_BYTES;

/** Offsets in the header of an old or fixed page. `markedByHelpers` is a count of bytes for each, so that none is atomic. */
export const PageHeader = enumerate(
  ["usedBytes", "firstHole", "holeBytes", "lastLink", "nextWithHoles", "markedByHelpers"],
  0,
  4,
);
/** Offsets in the header of a large object's first page. Its slot bitmap follows, and then the object. */
export const LargeHeader = enumerate(["object", "pages", "bitmapBytes", "chargedBytes", "marked", "scannedTo"], 0, 4);

/** A byte of PageKind for each page. */
export const PAGE_KINDS = (STATIC_END + 15) & ~15;
export const PAGE_ENTRIES = PAGE_KINDS + MAX_PAGES;
export const PAGE_ENTRY_BYTES = 16;

/** The addresses of the fields of the first page's entry. */
export const PageEntry = enumerate(
  [
    /** The address of its slot bitmap, which holds the slots that point to young objects or to candidates. */
    "slots",
    /** One bit for each 32nd of the page that may have a slot of the one sort, and of the other. */
    "youngChunks",
    "candidateChunks",
    /** The bytes marked on it; for a large object's page, the address of the first. */
    "liveBytes",
  ],
  PAGE_ENTRIES,
  4,
);

/** Two tables of pairs of addresses: a site and an object of it, and the start and end of a tenured window. */
export const PAIR_BYTES = 8;
export const TABLE_BYTES = 1024 * PAIR_BYTES;
export const SAMPLES = PAGE_ENTRIES + MAX_PAGES * PAGE_ENTRY_BYTES;
export const TENURED_RANGES = SAMPLES + TABLE_BYTES;
/** The mean size of an allocation window. */
export const SAMPLE_INTERVAL_BYTES = 16 * 1024;
/** A safepoint is requested this long before the nursery's last page is full. */
export const NURSERY_RESERVE_BYTES = SAMPLE_INTERVAL_BYTES;
/** A remembered slot costs a scavenge a miss of the cache. The work of this many brings the scavenge forward. */
export const MAX_SLOT_WORK = 64 * 1024;

/** The rest of the first page is fixed space. */
export const FIRST_AREA_START = TENURED_RANGES + TABLE_BYTES;

/** The addresses of raw words. */
export const HeapState = enumerate(
  [
    /** How many pages the tables describe. */
    "pageCount",
    "pagesInUse",
    /** No page below this index is free. */
    "firstFreePage",
    "limitBytes",
    /** What counts against the limit: the pages of every space. */
    "committedBytes",
    /** The bytes of old, fixed and large objects that were marked last time or have come since. */
    "oldBytes",
    /** A safepoint is requested when `oldBytes` passes this. */
    "oldTrigger",
    /** The bytes of the young generation that have been handed out since the last scavenge; of a large object, a share. */
    "youngBytes",
    "youngCapacity",
    /** Of the large objects that the latest scavenge promoted. */
    "promotedLargeBytes",
    "nurseryPages",
    "pretenuring",
    "nurseryEnd",
    /** No allocation window holds more than this beyond what was asked for. */
    "stepBytes",
    /** Whether each `stepBytes` of allocation requests a safepoint, for a step of marking or sweeping. */
    "stepping",
    /** The bytes allocated since the collector last took note. */
    "recentBytes",
    "requested",
    "marking",
    /** How many markings have been completed. */
    "markings",
    /** Whether freed memory is overwritten. */
    "poisoning",
    "freeSegments",
    "scratchTop",
    /** With more pages than this in use, marking lists nothing more that is weak, and helpers leave it alone. */
    "scratchCeiling",
    /** How many segments the marking list's pool has. */
    "pooledSegments",
    "spillTable",
    "spilledStretches",
    "toSpaceTop",
    "toSpaceLimit",
    /** The bitmap of a walk over the heap. */
    "visitedBits",
    "verifiedBytes",
    /** Of the ephemeron tables that this marking has met. */
    "ephemeronBytes",
    /** The buckets that find ephemerons by key, while there are any. */
    "ephemeronIndex",
    "ephemeronMask",
    "ephemeronTop",
    /** The score at which a site is tenured; 0 while none may be. */
    "tenuringScore",
    /** How much of the two tables is in use. */
    "sampleBytes",
    "tenuredRangeBytes",
    /** What tenured sites have allocated since the last sample, and since their windows were last read. */
    "unsampledBytes",
    "unsettledBytes",
    "pagesWithHoles",
    /** How often a helper has taken work. */
    "assists",
    /** What the barrier has left for the next scavenge to do, in slots. */
    "slotWork",
    /** How many remembered slots the last scavenge visited. */
    "scavengedSlots",
  ],
  HEAP_STATE,
  4,
);

const lineOf = (index: number): number => ((HEAP_STATE + 63) & ~63) + 64 * index;

/** `deferred` holds the marked objects that only the main thread may scan. */
export const Worklists = enumerate(["marking", "copied", "weak", "ephemerons", "deferred", "traced"], 0, 4);
export const LIST_COUNT = Object.keys(Worklists).length;
/** For each worklist, the chain of segments that any thread may take. */
export const LIST_POOLS = lineOf(3);

export const Job = enumerate(["None", "Mark", "Sweep", "Scavenge", "Evacuate", "Update"]);

export const TEAM_START = lineOf(12);
/** The addresses of the words through which threads work together, each on a cache line of its own. */
export const Team = enumerate(
  [
    "job",
    "lastJob",
    /** Counts offers. Helpers sleep on it. */
    "bell",
    "activeHelpers",
    "lock",
    /** Set by a thread that has run out of work, so that one with more shares it. */
    "hungry",
    "nextPage",
    "dealtEnd",
    /** The bytes that have been scanned since the host last took note. */
    "markedBytes",
    /** Set by a helper that has met an error. */
    "failed",
    /** The job that a helper died in, until that has been made up for. */
    "damagedBy",
  ],
  TEAM_START,
  64,
);

export const MAX_THREADS = 4;
export const THREAD_STATE_BYTES = 256;
/** Room for the objects or slots that a thread is about to work on, each with a word read ahead. */
export const BATCH_BYTES = 192;
/** The addresses of the main thread's own words. Each helper's follow. A `Limit` is the word after its `Top`. */
const threadWords = enumerate(
  [
    "lockDepth",
    "invited",
    "oldTop",
    "oldLimit",
    "nextHole",
    "fixedTop",
    "fixedLimit",
    "copyTop",
    "copyLimit",
    "batchTop",
    "listTops",
  ],
  lineOf(23),
  4,
);
export const ThreadState = { ...threadWords, batch: threadWords.lockDepth + THREAD_STATE_BYTES - BATCH_BYTES };
export const TEAM_END = ThreadState.lockDepth + MAX_THREADS * THREAD_STATE_BYTES;

export const SIZE_CLASSES = 32;
/** Offsets in the record of a space that allocates from free lists. */
export const Space = enumerate(["kind", "nonEmptyClasses", "sweepCursor", "freeLists"], 0, 4);
export const Spaces = enumerate(["old", "fixed"], lineOf(4), Space.freeLists + 4 * SIZE_CLASSES);
/** Offsets in a run of free bytes. */
export const FreeChunk = { next: 0, bytes: 4, SIZE: 8 } as const;

/** Four of these make a pointer beyond any memory, so that the first use of a freed object traps. */
export const POISON_BYTE = 0xdf;
