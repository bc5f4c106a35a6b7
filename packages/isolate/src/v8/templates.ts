import { Attribute } from "@flatplane/layout";
import type { Context } from "../api/context.ts";
import { type CallInfo, createFunction, type FunctionCallback } from "./callbacks.ts";
import { escaping } from "./handle-scope.ts";
import { createInterceptingHandler, type Interceptor } from "./interceptors.ts";
import { PerContext } from "./per-context.ts";
import {
  attributeBits,
  type FunctionValue,
  type Instance,
  ObjectValue,
  type PropertyAttributes,
  Value,
} from "./values.ts";

export interface Accessor {
  get?: FunctionCallback<ObjectValue>;
  /** The new value is the first of `args`. */
  set?(value: Value, info: CallInfo<ObjectValue>): void;
}

type Installer = (object: ObjectValue, context: Context) => void;

const illegalInvocation = (): TypeError => new TypeError("Illegal invocation");

/** Properties to give an object. A template belongs to no isolate, and can be used in any context. */
class Template {
  /** @internal The template of the objects whose internal fields this one's accessors may be given. */
  receivers: ObjectTemplate | undefined;
  readonly #installers: Installer[] = [];

  /** `value` is another template, or data that each instance gets a copy of. */
  set(key: PropertyKey, value: unknown, attributes: PropertyAttributes = {}): this {
    this.#installers.push((object, context) => {
      let made = value;
      if (value instanceof FunctionTemplate) made = value.getFunction(context);
      else if (value instanceof ObjectTemplate) made = value.newInstance(context);
      object.define(key, made, attributes);
    });
    return this;
  }

  setAccessor(key: PropertyKey, { get, set }: Accessor, attributes: PropertyAttributes = {}): this {
    const store =
      set && ((info: CallInfo<ObjectValue>) => void set(info.args[0] ?? Value.from(info.context, undefined), info));
    const parts = [get, store].map((callback) => callback && this.#accessorPart(callback));
    this.#installers.push((object, context) => {
      const [getter, setter] = parts.map((part) => part?.getFunction(context));
      object.ask("defineAccessor", key, getter, setter, attributeBits(attributes) & ~Attribute.Writable);
    });
    return this;
  }

  /** @internal */
  applyTo(object: ObjectValue, context: Context): void {
    for (const install of this.#installers) install(object, context);
  }

  /** A guest can call an accessor on any object, and must not make it take another class's fields for its own. */
  #accessorPart(callback: FunctionCallback<ObjectValue>): FunctionTemplate {
    const guarded = (info: CallInfo<ObjectValue>): unknown => {
      const { instance } = info.this;
      if (instance?.fields.length && !instance.lineage.includes(this.receivers!)) throw illegalInvocation();
      return callback(info);
    };
    return new FunctionTemplate(guarded, { receiver: "object" });
  }
}

export class ObjectTemplate extends Template {
  /** How many host values each instance can hold. */
  internalFieldCount = 0;
  /** @internal The constructor whose instances this describes. */
  owner: FunctionTemplate | undefined;
  /** @internal */
  override receivers: ObjectTemplate = this;
  #interceptor: Interceptor | undefined;
  readonly #handlers = new PerContext<ObjectValue>();

  setInterceptor(interceptor: Interceptor): this {
    this.#interceptor = interceptor;
    return this;
  }

  newInstance(context: Context): ObjectValue {
    return escaping(context.isolate, () => this.build(context, this.owner?.getFunction(context).get("prototype")));
  }

  /** @internal */
  build(context: Context, prototype: Value | undefined): ObjectValue {
    const lineage: ObjectTemplate[] = [this];
    for (let parent = this.owner?.parent; parent; parent = parent.parent) lineage.unshift(parent.instanceTemplate);
    const object = (prototype?.isObject() ? prototype.derive("createObject") : Value.from(context, {})) as ObjectValue;
    for (const template of lineage) template.applyTo(object, context);

    const fieldCount = Math.max(...lineage.map((template) => template.internalFieldCount));
    const instance: Instance = { lineage, fields: new Array(fieldCount).fill(undefined) };
    const id = context.boundary.attachments.add(instance, object.raw);
    object.ask("setHostId", id);
    const intercepting = lineage.findLast((template) => template.#interceptor);
    if (!intercepting) return object;
    const handler = intercepting.#handlers.get(context, () =>
      createInterceptingHandler(context, intercepting.#interceptor!),
    );
    const proxy = Value.from(context, "Proxy").derive("create", object, handler) as ObjectValue;
    proxy.ask("setHostId", id);
    return proxy;
  }
}

export interface FunctionTemplateOptions {
  readonly name?: string;
  readonly length?: number;
  /** What `this` must be, or the guest gets a TypeError: any object, or an instance of that template. */
  readonly receiver?: "object" | FunctionTemplate;
}

/** A host function that is also a class: `new` makes an object from `instanceTemplate`, and passes it as `this`. */
export class FunctionTemplate extends Template {
  readonly instanceTemplate = new ObjectTemplate();
  readonly prototypeTemplate = new ObjectTemplate();
  /** @internal */
  parent: FunctionTemplate | undefined;
  readonly #callback: FunctionCallback<ObjectValue> | undefined;
  readonly #options: FunctionTemplateOptions;
  readonly #functions = new PerContext<FunctionValue>();

  /** Without `options.receiver`, a plain call may pass any value as `this`. */
  constructor(callback?: FunctionCallback<ObjectValue>, options: FunctionTemplateOptions = {}) {
    super();
    this.#callback = callback;
    this.#options = options;
    this.instanceTemplate.owner = this;
    this.prototypeTemplate.receivers = this.instanceTemplate;
  }

  inherit(parent: FunctionTemplate): this {
    for (let ancestor: FunctionTemplate | undefined = parent; ancestor; ancestor = ancestor.parent) {
      if (ancestor === this) throw new TypeError("A template cannot inherit from itself");
    }
    this.parent = parent;
    return this;
  }

  /** Whether this template, or one that inherits from it, made the value. A guest cannot fake that. */
  hasInstance(value: Value): boolean {
    return value instanceof ObjectValue && value.instance?.lineage.includes(this.instanceTemplate) === true;
  }

  /** The same function each time, for one context, which keeps it. */
  getFunction(context: Context): FunctionValue {
    const { name, length, receiver } = this.#options;
    const make = () => createFunction(context, (info) => this.#invoke(info), { name, length, constructs: !receiver });
    return escaping(context.isolate, () => this.#functions.get(context, make, (made) => this.#setUp(made, context)));
  }

  #setUp(made: FunctionValue, context: Context): void {
    if (!this.#options.receiver) {
      const parent = this.parent?.getFunction(context);
      const prototype = (parent?.get("prototype").derive("createObject") ?? Value.from(context, {})) as ObjectValue;
      prototype.define("constructor", made, { enumerable: false });
      made.define("prototype", prototype, { enumerable: false, configurable: false });
      if (parent) made.setPrototype(parent);
      this.prototypeTemplate.applyTo(prototype, context);
    }
    this.applyTo(made, context);
  }

  #invoke(info: CallInfo): unknown {
    const { receiver } = this.#options;
    if (info.newTarget?.isObject()) {
      const instance = this.instanceTemplate.build(info.context, info.newTarget.get("prototype"));
      const result = this.#callback?.({ ...info, this: instance });
      return result instanceof ObjectValue ? result : instance;
    }
    const isAllowed = !receiver || (receiver === "object" ? info.this.isObject() : receiver.hasInstance(info.this));
    if (!isAllowed) throw illegalInvocation();
    return this.#callback?.(info as CallInfo<ObjectValue>);
  }
}
