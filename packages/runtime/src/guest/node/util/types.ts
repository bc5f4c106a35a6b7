import { engine, loaded } from "../../host.ts";

const { typeName } = engine;
const ARRAYS = "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64";

const is =
  (first: string, second = first) =>
  (value: unknown): boolean => {
    const name = typeName(value);
    return name === first || name === second;
  };

const wraps =
  ({ valueOf: unwrap }: { valueOf(): unknown }) =>
  (value: unknown): boolean => {
    if (typeName(value) !== "JSWrapper") return false;
    try {
      unwrap.call(value);
      return true;
    } catch {
      return false;
    }
  };

const isFunctionOf =
  (...kinds: string[]) =>
  (value: unknown): boolean =>
    typeof value === "function" && kinds.includes(Reflect.get(value, Symbol.toStringTag));

const types = {
  isAnyArrayBuffer: is("JSArrayBuffer", "JSSharedArrayBuffer"),
  isArgumentsObject: is("JSArguments"),
  isArrayBuffer: is("JSArrayBuffer"),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: isFunctionOf("AsyncFunction", "AsyncGeneratorFunction"),
  isBigIntObject: wraps(BigInt.prototype),
  isBooleanObject: wraps(Boolean.prototype),
  isBoxedPrimitive: is("JSWrapper", "JSStringWrapper"),
  isDataView: is("JSDataView"),
  isDate: is("JSDate"),
  isExternal: (): boolean => false,
  isGeneratorFunction: isFunctionOf("GeneratorFunction", "AsyncGeneratorFunction"),
  isGeneratorObject: is("JSGenerator", "JSAsyncGenerator"),
  isCryptoKey: (value: unknown): boolean => Object(value)[Symbol.toStringTag] === "CryptoKey",
  isKeyObject(value: unknown): boolean {
    const keys = loaded<typeof import("../../secret-keys.ts")>("secret-keys");
    return keys !== undefined && value instanceof keys.KeyObject;
  },
  isMap: is("JSMap"),
  isMapIterator: is("JSMapIterator"),
  isModuleNamespaceObject: is("JSModuleNamespace"),
  isNativeError: is("JSError"),
  isNumberObject: wraps(Number.prototype),
  isPromise: is("JSPromise"),
  isProxy: is("JSProxy"),
  isRegExp: is("JSRegExp"),
  isSet: is("JSSet"),
  isSetIterator: is("JSSetIterator"),
  isSharedArrayBuffer: is("JSSharedArrayBuffer"),
  isStringObject: is("JSStringWrapper"),
  isSymbolObject: wraps(Symbol.prototype),
  isTypedArray: (value: unknown): boolean => ArrayBuffer.isView(value) && typeName(value) !== "JSDataView",
  isWeakMap: is("JSWeakMap"),
  isWeakSet: is("JSWeakSet"),
  ...Object.fromEntries(ARRAYS.split(" ").map((name) => [`is${name}Array`, is(`${name}Array`)])),
};

export default types;
