import type { Label, Local, Node, Type } from "../ir/nodes.ts";
import type { BuildTimeValues } from "../source/build-time-values.ts";
import type { ExternalSymbol, FunctionSymbol, SourceModule } from "../source/modules.ts";
import { assignedNames } from "../source/syntax.ts";

export type Callable = FunctionSymbol | ExternalSymbol;

/** What a name or an expression stands for. Only `value` and `local` exist at run time. */
export type Binding =
  | { readonly kind: "value"; readonly node: Node }
  | { readonly kind: "local"; readonly local: Local }
  | { readonly kind: "record"; readonly fields: ReadonlyMap<string, Local> }
  | { readonly kind: "namespace"; readonly module: SourceModule }
  | { readonly kind: "intrinsic"; readonly name: string }
  | { readonly kind: "static"; readonly value: unknown }
  | Callable;

/** Where a `return` goes: out of the wasm function, to a block's end, or to one of two labels by its truth. */
export type Destination =
  | { readonly kind: "return"; readonly type: Type }
  | { readonly kind: "block"; readonly label: Label }
  | { readonly kind: "branch"; readonly whenTrue: Label; readonly whenFalse: Label };

/** What lowering needs of the whole build. */
export interface Program {
  readonly checked: boolean;
  readonly sharedMemory: boolean | "either";
  readonly values: BuildTimeValues;
  /** The function that an external is linked to, or the external itself when the host supplies it. */
  link(external: ExternalSymbol): Callable;
  /** Notes that the module needs this function or import. */
  require(callee: Callable): void;
}

/** One expansion of a function's body. */
export interface Activation {
  readonly program: Program;
  readonly symbol: FunctionSymbol;
  readonly result: Type;
  readonly destination: Destination;
  readonly inlineDepth: number;
}

export interface JumpTarget {
  readonly names: readonly string[];
  readonly exit: Label;
  readonly next?: Label;
  /** Whether a `break` without a name can mean this. */
  readonly takesBareBreak: boolean;
}

export class Scope {
  private readonly names = new Map<string, Binding>();

  constructor(
    readonly activation: Activation,
    private readonly parent?: Scope,
    private readonly target?: JumpTarget,
  ) {}

  get module(): SourceModule {
    return this.activation.symbol.module;
  }

  get program(): Program {
    return this.activation.program;
  }

  nested(target?: JumpTarget): Scope {
    return new Scope(this.activation, this, target);
  }

  bind(name: string, binding: Binding): void {
    this.names.set(name, binding);
  }

  find(name: string): Binding | undefined {
    return this.names.get(name) ?? this.parent?.find(name);
  }

  findTarget(matches: (target: JumpTarget) => boolean): JumpTarget | undefined {
    return this.target && matches(this.target) ? this.target : this.parent?.findTarget(matches);
  }

  /** Whether anything in this function assigns to a variable of that name. */
  isAssigned(name: string): boolean {
    return assignedNames(this.activation.symbol.node).has(name);
  }
}
