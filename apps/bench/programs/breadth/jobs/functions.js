{
  const { job, list, numbers, repeat, users } = breadth;

  job("closures", 50000, (size) => {
    const compose =
      (...steps) =>
      (input) =>
        steps.reduce((value, step) => step(value), input);
    const add = (amount) => (value) => value + amount;
    return () => repeat(size, (round) => compose(add(round), add(1), (value) => value % 7)(3));
  });

  job("call-apply-bind", 50000, (size) => {
    function scale(a, b) {
      return this.factor * (a + b);
    }
    function forward(...values) {
      return scale.apply(this, values);
    }
    function count() {
      // biome-ignore lint/complexity/noArguments: it is what is timed.
      return Array.prototype.slice.call(arguments, 1).length;
    }
    const self = { factor: 2 };
    return () => repeat(size, (round) => forward.call(self, round, 1) + scale.bind(self, 1)(2) + count(1, 2, 3));
  });

  job(
    "array-destructuring",
    40000,
    (size, values = numbers(8)) =>
      () =>
        repeat(size, (round) => {
          let [first, second = 0, ...rest] = values;
          [first, second] = [second, first];
          return Math.max(...rest, round) + [first, ...rest, second].length;
        }),
  );

  job("optional-chaining", 100000, (size, rows = [...users(20), null, {}, { address: {} }]) => {
    const describe = (row, { fallback = "none", limit = 5 } = {}) => (row?.address?.city ?? fallback).length + limit;
    return () =>
      repeat(size, (round) => {
        const options = round % 2 ? { limit: null } : {};
        options.limit ??= 2;
        return describe(rows[round % 23], options) + (rows[round % 23]?.tags?.at?.(0)?.length ?? 0);
      });
  });

  job("classes", 30000, (size) => {
    class Shape {
      static count = 0;
      name = "shape";
      constructor(scale) {
        this.scale = scale;
        Shape.count++;
      }
      get area() {
        return this.scale;
      }
      describe() {
        return this.name.length + this.area;
      }
    }
    class Square extends Shape {
      name = "square";
      get area() {
        return super.area ** 2;
      }
    }
    class Tile extends Square {
      describe() {
        return super.describe() + 1;
      }
    }
    const kinds = [Shape, Square, Tile];
    return () =>
      repeat(size, (round) => {
        const shape = new kinds[round % 3](round % 10);
        return shape.describe() + (shape instanceof Square);
      });
  });

  job("private-members", 15000, (size, values = numbers(size)) => {
    class Heap {
      #items = [];
      get size() {
        return this.#items.length;
      }
      #swap(a, b) {
        [this.#items[a], this.#items[b]] = [this.#items[b], this.#items[a]];
      }
      push(value) {
        let at = this.#items.push(value) - 1;
        for (; at > 0 && this.#items[(at - 1) >> 1] > value; at = (at - 1) >> 1) this.#swap(at, (at - 1) >> 1);
        return this.#items[0];
      }
    }
    return () => {
      const heap = new Heap();
      return repeat(size, (index) => heap.push(values[index]) + heap.size);
    };
  });

  job("event-emitter", 40000, (size) => {
    class Emitter {
      #listeners = new Map();
      on(name, listener) {
        this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
      }
      emit(name, ...values) {
        for (const listener of this.#listeners.get(name) ?? []) listener(...values);
      }
    }
    return () => {
      const emitter = new Emitter();
      let total = 0;
      for (const name of ["open", "data", "data"]) emitter.on(name, (a, b) => (total += a + b));
      for (let round = 0; round < size; round++) emitter.emit(round % 4 ? "data" : "open", round, 1);
      return total;
    };
  });

  job("tree-walk", 100, (size) => {
    const build = (depth) =>
      depth === 0
        ? { type: "number", value: 2 }
        : { type: ["add", "subtract", "max"][depth % 3], operands: [build(depth - 1), build(depth - 1)] };
    const operations = { add: (a, b) => a + b, subtract: (a, b) => a - b + 1, max: Math.max };
    const evaluate = (node) =>
      node.type === "number" ? node.value : operations[node.type](...node.operands.map(evaluate));
    return () => repeat(size, () => evaluate(build(8)));
  });

  job("throw-errors", 10000, (size) => {
    class ValidationError extends Error {
      constructor(field, options) {
        super(`${field} is not valid`, options);
        this.name = "ValidationError";
        this.field = field;
      }
    }
    const validate = (round) => {
      if (round % 2) throw new ValidationError("age", { cause: round });
      return round % 4 ? JSON.parse("{oops") : null.length;
    };
    return () =>
      repeat(size, (round) => {
        try {
          return validate(round);
        } catch (error) {
          return error instanceof ValidationError ? error.message.length : 1;
        }
      });
  });

  job("try-finally", 50000, (size) => () => {
    let open = 0;
    const guarded = (depth, round) => {
      open++;
      try {
        if (depth > 0) return guarded(depth - 1, round);
        if (round % 4 === 0) throw round;
        return 1;
      } finally {
        open--;
      }
    };
    const attempt = (round) => {
      try {
        return guarded(3, round);
      } catch {
        return 2;
      }
    };
    return repeat(size, attempt) + open;
  });

  job(
    "new-function",
    600,
    (size) => () =>
      repeat(size, (round) => {
        const lines = list(5, (field) => `if (typeof row.f${field} === "number") total += row.f${field} * ${round};`);
        return new Function("row", `let total = 0;\n${lines.join("\n")}\nreturn total;`)({ f1: 1, f3: 2 });
      }),
  );

  job("module-loading", 40, (size) => async () => {
    const modules = await Promise.all(list(size, (index) => import(`./breadth-modules/${size}-${index}.mjs`)));
    return modules.reduce((total, { default: Store, total: sum }) => total + new Store().add(1) + sum([1, 2]), 0);
  });
}
