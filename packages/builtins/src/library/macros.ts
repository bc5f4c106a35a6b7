/** What the library can say that JavaScript cannot. The linker turns each into bytecode; none exists at run time. */

import type * as heapKernel from "@flatplane/heap/kernel";
import type * as interpreterKernel from "@flatplane/interpreter/kernel";
import type { Field, Value } from "@flatplane/layout";
import type * as layoutKernel from "@flatplane/layout/kernel";
import type * as objectsKernel from "@flatplane/objects/kernel";
import type { Exits, LeafContext } from "../host/exits.ts";
import type * as leaves from "../host/index.ts";
import type * as builtinsKernel from "../kernel/index.ts";

// biome-ignore lint/suspicious/noExplicitAny: the kernel does not know a value's guest type; its caller does.
export type GuestValue = any;

type LiftedParameters<List> = { [Index in keyof List]: NonNullable<List[Index]> extends Value ? unknown : List[Index] };
type Lifted<Module> = {
  [Name in keyof Module]: Module[Name] extends (...values: infer List extends unknown[]) => infer Result
    ? (...values: LiftedParameters<List>) => Result extends Value ? GuestValue : Result
    : never;
};

/** The kernel's functions, with guest values for Values, numbers for i32 and f64, and booleans. */
export declare const kernel: Lifted<
  typeof layoutKernel & typeof heapKernel & typeof objectsKernel & typeof interpreterKernel & typeof builtinsKernel
>;

/** The host's leaves and exits. */
export declare const host: typeof leaves & Exits & LeafContext;

/** As a function's first statement: a call tries this kernel function before it makes a frame. */
export declare function fastEntry(entry: (...values: never[]) => unknown): void;

export declare function Call(callee: unknown, receiver: unknown, ...values: unknown[]): GuestValue;
export declare function Construct(callee: unknown, newTarget: unknown, ...values: unknown[]): GuestValue;
/** `values` is an array in fast mode. */
export declare function CallWithArray(callee: unknown, receiver: unknown, values: readonly unknown[]): GuestValue;
export declare function ConstructWithArray(callee: unknown, newTarget: unknown, values: readonly unknown[]): GuestValue;

/** Reads a field of a layout. Nothing is checked: know the object's type first. */
export declare function getField<Type = GuestValue>(object: unknown, field: Field): Type;
export declare function setField(object: unknown, field: Field, value: unknown): void;
/** Whether the value has this instance type, or one in this range. */
export declare function hasType(value: unknown, first: number, last?: number): boolean;
export declare function IsObject(value: unknown): value is object;

/** The function that is running. */
export declare function callee(): GuestValue;
export declare function argumentCount(): number;
/** Must never reach a guest. */
export declare function hole(): GuestValue;
