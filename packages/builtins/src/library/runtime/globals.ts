/** What scripts and sloppy eval code declare. https://tc39.es/ecma262/#sec-globaldeclarationinstantiation */

import { Attribute, Realm } from "@flatplane/layout";
import { globalObject } from "../intrinsics.ts";
import { type GuestValue, getField, kernel } from "../macros.ts";
import { describe, syntaxError, typeError } from "../operations/errors.ts";
import { Delete } from "../operations/internal-methods.ts";
import { SetSlow } from "../operations/slow-access.ts";

const PLAIN = Attribute.Writable | Attribute.Enumerable;

/** Where this is not the global object, it holds the variables in its place. */
export function globalThisValue(): GuestValue {
  return getField(kernel.currentRealm(), Realm.globalThis);
}

function redeclaration(name: string): GuestValue {
  return syntaxError(`Identifier '${describe(name)}' has already been declared`);
}

function canDeclareVariable(name: string): boolean {
  return kernel.isExtensible(globalObject) || kernel.ownAttributes(globalObject, name) >= 0;
}

function isPermanent(attributes: number): boolean {
  return attributes >= 0 && !(attributes & Attribute.Configurable);
}

function requireNoLexicals(names: string[]): void {
  for (let index = 0; index < names.length; index++)
    if (kernel.hasLexical(names[index])) throw redeclaration(names[index]);
}

function requireDeclarable(names: string[], asFunctions: boolean): void {
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    if (!canDeclareVariable(name)) throw typeError(`Cannot add property ${describe(name)}, object is not extensible`);
    const attributes = kernel.ownAttributes(globalObject, name);
    if (asFunctions && isPermanent(attributes) && (attributes & (PLAIN | Attribute.Accessor)) !== PLAIN) {
      throw typeError(`Cannot redefine property: ${describe(name)}`);
    }
  }
}

function declareVariables(names: string[], deletable: boolean): void {
  const holder = globalThisValue();
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    if (kernel.hasLexical(name) || !kernel.isExtensible(globalObject) || kernel.ownAttributes(globalObject, name) >= 0)
      continue;
    if (holder === globalObject) kernel.defineOwn(holder, name, undefined, deletable ? Attribute.Default : PLAIN);
    else if (!(name in holder)) SetSlow(holder, name, undefined, false);
  }
}

/**
 * Checks every name, and only then declares them. `lexicals` has pairs of a name and whether it is constant.
 * `hoisted` has the functions in blocks, which are skipped where they would conflict.
 */
export function DeclareGlobals(
  lexicals: GuestValue[],
  functions: string[],
  variables: string[],
  hoisted: string[],
  deletable: boolean,
): void {
  for (let index = 0; index < lexicals.length; index += 2) {
    const name = lexicals[index];
    if (kernel.hasLexical(name) || isPermanent(kernel.ownAttributes(globalObject, name))) throw redeclaration(name);
  }
  requireNoLexicals(functions);
  requireNoLexicals(variables);
  requireDeclarable(functions, true);
  requireDeclarable(variables, false);

  declareVariables(hoisted, deletable);
  for (let index = 0; index < lexicals.length; index += 2) kernel.declareLexical(lexicals[index], lexicals[index + 1]);
  declareVariables(functions, deletable);
  declareVariables(variables, deletable);
}

/** https://tc39.es/ecma262/#sec-createglobalfunctionbinding */
export function DeclareGlobalFunction(name: string, value: unknown, deletable: boolean): void {
  const staysDeletable = deletable && !isPermanent(kernel.ownAttributes(globalObject, name));
  const holder = globalThisValue();
  if (holder === globalObject) kernel.defineOwn(holder, name, value, staysDeletable ? Attribute.Default : PLAIN);
  else SetSlow(holder, name, value, false);
}

export function InitializeGlobalLexical(name: string, value: unknown): void {
  kernel.initializeLexical(name, value);
}

/** For a function in a block, when its declaration is reached. */
export function StoreHoistedGlobal(name: string, value: unknown): void {
  if (!kernel.hasLexical(name)) SetSlow(globalObject, name, value, false);
}

export function DeleteGlobal(name: string): boolean {
  return !kernel.hasLexical(name) && Delete(globalThisValue(), name);
}
