/** Node's older classes may be called without `new`. */
export function callable<Class extends new (...values: never[]) => object>(made: Class): Class {
  return new Proxy(made, { apply: (_, __, values) => Reflect.construct(made, values) });
}
