/** The functions that wasm has no instruction for. The host's versions give the digits that its own programs get. */

import { external, type f64 } from "@flatplane/kernel-compiler/machine";
import { MISS, type Value } from "@flatplane/layout";
import { isNumber } from "@flatplane/layout/kernel";
import { numberValue, toF64Value } from "@flatplane/objects/kernel";

const hostAcos = external<(value: f64) => f64>("hostAcos");
const hostAcosh = external<(value: f64) => f64>("hostAcosh");
const hostAsin = external<(value: f64) => f64>("hostAsin");
const hostAsinh = external<(value: f64) => f64>("hostAsinh");
const hostAtan = external<(value: f64) => f64>("hostAtan");
const hostAtanh = external<(value: f64) => f64>("hostAtanh");
const hostCbrt = external<(value: f64) => f64>("hostCbrt");
const hostCos = external<(value: f64) => f64>("hostCos");
const hostCosh = external<(value: f64) => f64>("hostCosh");
const hostExp = external<(value: f64) => f64>("hostExp");
const hostExpm1 = external<(value: f64) => f64>("hostExpm1");
const hostLog = external<(value: f64) => f64>("hostLog");
const hostLog10 = external<(value: f64) => f64>("hostLog10");
const hostLog1p = external<(value: f64) => f64>("hostLog1p");
const hostLog2 = external<(value: f64) => f64>("hostLog2");
const hostSin = external<(value: f64) => f64>("hostSin");
const hostSinh = external<(value: f64) => f64>("hostSinh");
const hostTan = external<(value: f64) => f64>("hostTan");
const hostTanh = external<(value: f64) => f64>("hostTanh");
const hostAtan2 = external<(y: f64, x: f64) => f64>("hostAtan2");

export function mathAcos(value: f64): f64 {
  return hostAcos(value);
}

export function mathAcosEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathAcos(numberValue(value))) : MISS;
}

export function mathAcosh(value: f64): f64 {
  return hostAcosh(value);
}

export function mathAcoshEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathAcosh(numberValue(value))) : MISS;
}

export function mathAsin(value: f64): f64 {
  return hostAsin(value);
}

export function mathAsinEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathAsin(numberValue(value))) : MISS;
}

export function mathAsinh(value: f64): f64 {
  return hostAsinh(value);
}

export function mathAsinhEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathAsinh(numberValue(value))) : MISS;
}

export function mathAtan(value: f64): f64 {
  return hostAtan(value);
}

export function mathAtanEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathAtan(numberValue(value))) : MISS;
}

export function mathAtanh(value: f64): f64 {
  return hostAtanh(value);
}

export function mathAtanhEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathAtanh(numberValue(value))) : MISS;
}

export function mathCbrt(value: f64): f64 {
  return hostCbrt(value);
}

export function mathCbrtEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathCbrt(numberValue(value))) : MISS;
}

export function mathCos(value: f64): f64 {
  return hostCos(value);
}

export function mathCosEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathCos(numberValue(value))) : MISS;
}

export function mathCosh(value: f64): f64 {
  return hostCosh(value);
}

export function mathCoshEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathCosh(numberValue(value))) : MISS;
}

export function mathExp(value: f64): f64 {
  return hostExp(value);
}

export function mathExpEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathExp(numberValue(value))) : MISS;
}

export function mathExpm1(value: f64): f64 {
  return hostExpm1(value);
}

export function mathExpm1Entry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathExpm1(numberValue(value))) : MISS;
}

export function mathLog(value: f64): f64 {
  return hostLog(value);
}

export function mathLogEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathLog(numberValue(value))) : MISS;
}

export function mathLog10(value: f64): f64 {
  return hostLog10(value);
}

export function mathLog10Entry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathLog10(numberValue(value))) : MISS;
}

export function mathLog1p(value: f64): f64 {
  return hostLog1p(value);
}

export function mathLog1pEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathLog1p(numberValue(value))) : MISS;
}

export function mathLog2(value: f64): f64 {
  return hostLog2(value);
}

export function mathLog2Entry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathLog2(numberValue(value))) : MISS;
}

export function mathSin(value: f64): f64 {
  return hostSin(value);
}

export function mathSinEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathSin(numberValue(value))) : MISS;
}

export function mathSinh(value: f64): f64 {
  return hostSinh(value);
}

export function mathSinhEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathSinh(numberValue(value))) : MISS;
}

export function mathTan(value: f64): f64 {
  return hostTan(value);
}

export function mathTanEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathTan(numberValue(value))) : MISS;
}

export function mathTanh(value: f64): f64 {
  return hostTanh(value);
}

export function mathTanhEntry(_receiver: Value, value: Value): Value {
  return isNumber(value) ? toF64Value(mathTanh(numberValue(value))) : MISS;
}

export function mathAtan2(y: f64, x: f64): f64 {
  return hostAtan2(y, x);
}

export function mathAtan2Entry(_receiver: Value, y: Value, x: Value): Value {
  return isNumber(y) && isNumber(x) ? toF64Value(hostAtan2(numberValue(y), numberValue(x))) : MISS;
}
