/** The target of an assignment: evaluated first, then read and written in separate steps. */

import type { AssignmentTarget, Expression, Identifier, MemberExpression } from "@flatplane/parser";
import { Label } from "../assembler.ts";
import { Op } from "../opcodes.ts";
import { Runtime } from "../runtime-functions.ts";
import type { Variable } from "../scopes/scope.ts";
import { isPrimitive } from "./constants.ts";
import { findHolder, loadFromHolder, storeInHolder } from "./dynamic-names.ts";
import { type Emitter, NO_REGISTER } from "./emitter.ts";
import { emitEffect, emitValue, operand } from "./expressions.ts";
import { emitGetPrivate, emitSetPrivate, loadSuperBase, markMember, staticNameOf } from "./members.ts";
import { assignVariable, loadGlobal, loadVariable, resolve, storeGlobal, thisOperand } from "./variables.ts";

const Form = { Variable: 0, Global: 1, Dynamic: 2, Named: 3, Keyed: 4, Private: 5, Super: 6, Invalid: 7 } as const;

export class Reference {
  private readonly out: Emitter;
  private readonly node: AssignmentTarget;
  private readonly form: number;
  private readonly variable: Variable | null = null;
  /** The register of the object, or of a dynamic name's holder. */
  private readonly object: number = NO_REGISTER;
  /** The register of the key, or the constant of the name. */
  private readonly key: number = NO_REGISTER;
  private readonly receiver: number = NO_REGISTER;

  /** Its registers must last to the source offset `until`. `willLoad` says that it is read as well as written. */
  constructor(out: Emitter, node: AssignmentTarget, until: number, willLoad: boolean) {
    this.out = out;
    this.node = node;
    if (node.type === "Identifier") {
      const variable = resolve(out, node.name);
      this.variable = variable ?? null;
      this.form = variable ? Form.Variable : variable === null ? Form.Global : Form.Dynamic;
      if (variable === undefined) this.object = findHolder(out, node);
    } else if (node.type !== "MemberExpression") {
      this.form = Form.Invalid;
      emitEffect(out, node as Expression);
      out.throwFromRuntime(Runtime.ThrowInvalidAssignment);
    } else if (node.object.type === "Super") {
      this.form = Form.Super;
      this.receiver = thisOperand(out, node.start);
      if (node.computed) emitValue(out, node.property as Expression);
      else out.loadPrimitive(staticNameOf(node));
      this.key = out.save();
      loadSuperBase(out);
      this.object = out.save();
      if (willLoad) this.convertKey();
    } else {
      const name = staticNameOf(node);
      const property = node.property as Expression;
      this.object = operand(out, node.object, until);
      this.form = name !== null ? Form.Named : node.computed ? Form.Keyed : Form.Private;
      if (name !== null) this.key = out.constant(name);
      else if (node.computed && willLoad && !isPrimitive(property)) {
        emitValue(out, property);
        this.key = out.save();
        this.convertKey();
      } else if (node.computed) this.key = operand(out, property, until);
    }
  }

  /** An object as a key is converted once for both accesses, and not at all if they are bound to fail. */
  private convertKey(): void {
    const { out } = this;
    const isObject = new Label();
    const end = new Label();
    out.load(this.key);
    out.jump(Op.JumpIfObject, isObject);
    out.jump(Op.Jump, end);
    out.bind(isObject);
    const converted = new Label();
    out.load(this.object);
    out.jump(Op.JumpIfNullish, converted);
    out.load(this.key);
    out.emit(Op.ToPropertyKey);
    out.store(this.key);
    out.bind(converted);
    out.load(this.key);
    out.bind(end);
    out.assumeLoaded(this.key);
  }

  load(): void {
    const { out, form, object, key, node } = this;
    if (form === Form.Variable) loadVariable(out, this.variable as Variable, node.start);
    else if (form === Form.Global) loadGlobal(out, node as Identifier, false);
    else if (form === Form.Dynamic) loadFromHolder(out, node as Identifier, object);
    else if (form === Form.Private) emitGetPrivate(out, object, node as MemberExpression);
    else if (form !== Form.Invalid) {
      if (form === Form.Keyed) out.load(key);
      markMember(out, node as MemberExpression);
      if (form === Form.Super) out.callRuntime(Runtime.GetSuperProperty, object, key, this.receiver);
      else out.emit(form === Form.Named ? Op.GetNamed : Op.GetKeyed, object, key);
    }
  }

  /** Stores the accumulator, and leaves it as it is if `keepsValue`. */
  store(keepsValue: boolean): void {
    const { out, form, object, key, node } = this;
    if (form === Form.Variable) {
      assignVariable(out, this.variable as Variable, node.end + 1);
      return;
    }
    const { top } = out;
    const takesAccumulator = form === Form.Named || form === Form.Keyed || form === Form.Global;
    const value = keepsValue || !takesAccumulator ? out.save() : NO_REGISTER;
    out.markAfter(node);
    if (form === Form.Named) out.emit(Op.SetNamed, object, key, out.strict);
    else if (form === Form.Keyed) out.emit(Op.SetKeyed, object, key, out.strict);
    else if (form === Form.Global) storeGlobal(out, node as Identifier);
    else if (form === Form.Dynamic) storeInHolder(out, node as Identifier, object, value);
    else if (form === Form.Private) emitSetPrivate(out, object, node as MemberExpression, value);
    else if (form === Form.Super) {
      out.callRuntime(Runtime.SetSuperProperty, object, key, value, this.receiver, out.savePrimitive(out.strict));
    }
    if (keepsValue) out.load(value);
    out.top = top;
  }
}
