{
  const { below, job, list, logLine, names, numbers, repeat, sentence, users, word } = breadth;

  job("csv", 4000, (size, rows = users(size)) => () => {
    const quote = (cell) => (/[", ]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    const text = rows
      .map(({ id, name, score, tags }) => [id, name, score, tags].map(String).map(quote).join())
      .join("\n");
    const cells = (line) =>
      Array.from(line.matchAll(/"((?:[^"]|"")*)"|([^,]+)/g), ([, quoted, bare]) => quoted ?? bare);
    return text.split("\n").reduce((total, line) => total + Math.round(cells(line)[2]), 0);
  });

  job(
    "router",
    10000,
    (size, paths = list(size, (id) => `/${word()}/${id}/${word()}?page=${below(9)}&sort=name`)) =>
      () => {
        const routes = ["amber", "birch", "kelp", ":kind"].map((first) => [first, ":id", ":part"]);
        const match = (route, parts) => route.every((name, at) => name.startsWith(":") || name === parts[at]);
        return paths.reduce((total, url) => {
          const [path, query] = url.split("?");
          const parts = path.split("/").slice(1);
          const { page } = Object.fromEntries(query.split("&").map((pair) => pair.split("=")));
          return total + routes.findIndex((route) => match(route, parts)) + +page;
        }, 0);
      },
  );

  job("virtual-dom", 40, (size) => {
    const h = (tag, props, ...children) => ({ tag, props: props ?? {}, children: children.flat() });
    const row = (id, chosen) => h("li", { key: id, class: id === chosen ? "on" : "" }, h("b", null, `#${id}`), "item");
    const view = (chosen) =>
      h(
        "ul",
        { id: "list" },
        list(150, (id) => row(id, chosen)),
      );
    const changes = (a, b) =>
      typeof a === "string"
        ? +(a !== b)
        : Object.keys({ ...a.props, ...b.props }).filter((key) => a.props[key] !== b.props[key]).length +
          a.children.reduce((total, child, at) => total + changes(child, b.children[at]), 0);
    return () => repeat(size, (round) => changes(view(round % 150), view((round + 1) % 150)));
  });

  job("schema", 10000, (size, rows = users(size)) => () => {
    const type = (name) => (value, path) => (typeof value === name ? [] : [`${path} is not a ${name}`]);
    const array = (item) => (value, path) => value.flatMap((each, at) => item(each, `${path}[${at}]`));
    const object = (shape) => (value, path) =>
      Object.entries(shape).flatMap(([key, check]) => check(value[key], `${path}.${key}`));
    const address = object({ city: type("string"), zip: type("number") });
    return array(object({ id: type("number"), tags: array(type("string")), address }))(rows, "rows").length;
  });

  job("priority-queue", 15000, (size, costs = numbers(size)) => () => {
    class Heap {
      #items = [];
      get size() {
        return this.#items.length;
      }
      push(item) {
        const items = this.#items;
        for (let at = items.push(item) - 1; at > 0; at = (at - 1) >> 1) {
          const up = (at - 1) >> 1;
          if (items[up].cost <= item.cost) break;
          [items[at], items[up]] = [items[up], items[at]];
        }
      }
      pop() {
        const items = this.#items;
        const [top] = items;
        const last = items.pop();
        let at = 0;
        for (let child = 1; child < items.length; child = 2 * at + 1) {
          if (items[child + 1]?.cost < items[child].cost) child++;
          if (items[child].cost >= last.cost) break;
          items[at] = items[child];
          at = child;
        }
        if (items.length > 0) items[at] = last;
        return top;
      }
    }
    const heap = new Heap();
    for (const cost of costs) heap.push({ cost });
    let hash = 0;
    while (heap.size > 0) hash = (hash * 31 + heap.pop().cost) | 0;
    return hash;
  });

  job("trie", 10000, (size, keys = names(size)) => () => {
    const root = { next: new Map(), ends: false };
    for (const key of keys) {
      let node = root;
      for (const letter of key) {
        if (!node.next.has(letter)) node.next.set(letter, { next: new Map(), ends: false });
        node = node.next.get(letter);
      }
      node.ends = true;
    }
    const count = ({ next, ends }) => [...next.values()].reduce((total, child) => total + count(child), +ends);
    return count(root);
  });

  job("search-index", 3000, (size, texts = list(size, () => `${sentence(12)}. Page ${below(500)}!`)) => () => {
    const index = Object.create(null);
    texts.forEach((text, id) => {
      const terms = text.toLowerCase().split(/[\s.!]+/);
      for (const term of terms.filter(Boolean)) {
        index[term] ??= new Set();
        index[term].add(id);
      }
    });
    return [...index.amber].filter((id) => index.moss.has(id) && !index.kelp.has(id)).length;
  });

  job("signals", 10000, (size) => () => {
    let running;
    const signal = (value, readers = new Set()) => ({
      get value() {
        if (running) readers.add(running);
        return value;
      },
      set value(next) {
        value = next;
        for (const reader of [...readers]) reader();
      },
    });
    const effect = (action) => {
      running = action;
      action();
      running = undefined;
    };
    const chain = list(8, () => signal(0));
    for (let at = 1; at < 8; at++) effect(() => (chain[at].value = chain[at - 1].value + 1));
    for (let round = 0; round < size; round++) chain[0].value = round;
    return chain.at(-1).value;
  });

  job("middleware", 5000, (size) => async () => {
    const layers = list(4, (layer) => async (context, next) => {
      context.headers[`x-${layer}`] = "on";
      await next();
      context.status++;
    });
    const run = (context, at = 0) => layers[at]?.(context, () => run(context, at + 1));
    const contexts = list(size, () => ({ headers: {}, status: 196 }));
    for (const context of contexts) await run(context);
    return contexts.filter(({ status }) => status === 200).length;
  });

  job(
    "calculator",
    2500,
    (size, texts = list(size, () => `(${below(99)} + 2.5) * ${below(9)} - 7 / (1 + ${below(9)})`)) => {
      const operators = {
        "+": [1, (a, b) => a + b],
        "-": [1, (a, b) => a - b],
        "*": [2, (a, b) => a * b],
        "/": [2, (a, b) => a / b],
      };
      function evaluate(tokens, level = 0) {
        const first = tokens.shift();
        let left = first === "(" ? evaluate(tokens) : Number.parseFloat(first);
        if (first === "(") tokens.shift();
        while (operators[tokens[0]]?.[0] > level) {
          const [precedence, apply] = operators[tokens.shift()];
          left = apply(left, evaluate(tokens, precedence));
        }
        return left;
      }
      return () => Math.round(texts.reduce((total, text) => total + evaluate(text.match(/[\d.]+|\S/g)), 0));
    },
  );

  job("base64", 100000, (size, bytes = Uint8Array.from(numbers(size))) => () => {
    const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let text = "";
    for (let at = 0; at < size; at += 3) {
      const bits = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
      text += digits[bits >> 18] + digits[(bits >> 12) & 63] + digits[(bits >> 6) & 63] + digits[bits & 63];
    }
    return text.lastIndexOf("AA");
  });

  job("log-report", 10000, (size, lines = list(size, logLine)) => () => {
    const months = new Map();
    for (const line of lines) {
      const month = new Date(line.slice(line.indexOf("[") + 1, line.indexOf("]"))).getUTCMonth();
      const [status, bytes] = line.split(" ").slice(-2).map(Number);
      const { errors = 0, sent = 0 } = months.get(month) ?? {};
      months.set(month, { errors: errors + (status >= 400), sent: sent + bytes });
    }
    return [...months].sort(([a], [b]) => a - b).at(0);
  });

  job("word-wrap", 2000, (size, texts = list(size, () => sentence(40))) => () => {
    const wrap = (text) =>
      text.split(" ").reduce((lines, next) => {
        if (lines.length > 0 && lines.at(-1).length + next.length < 40) lines[lines.length - 1] += ` ${next}`;
        else lines.push(next[0].toUpperCase() + next.slice(1));
        return lines;
      }, []);
    return texts
      .flatMap(wrap)
      .map((line) => `| ${line.padEnd(40)} |`)
      .join("\n").length;
  });

  job("rename-keys", 4000, (size, rows = users(size)) => () => {
    const flatten = (value, prefix, into = {}) => {
      for (const [key, inner] of Object.entries(value)) {
        if (typeof inner === "object") flatten(inner, `${prefix}_${key}`, into);
        else into[`${prefix}_${key}`.replace(/_(\w)/g, (_, letter) => letter.toUpperCase())] = inner;
      }
      return into;
    };
    return JSON.stringify(rows.map((row) => flatten(row, "user"))).length;
  });

  job("particles", 200, (size) => () => {
    class Vector {
      constructor(x, y) {
        this.x = x;
        this.y = y;
      }
      plus({ x, y }) {
        return new Vector(this.x + x, this.y + y);
      }
      times(factor) {
        return new Vector(this.x * factor, this.y * factor);
      }
    }
    const bodies = list(200, (at) => ({ place: new Vector(at / 7, 1.5), speed: new Vector(0.5, at / 90) }));
    for (let step = 0; step < size; step++) {
      for (const body of bodies) {
        body.speed = body.speed.plus(body.place.times(-0.01));
        body.place = body.place.plus(body.speed.times(0.1));
      }
    }
    return Math.round(Math.max(...bodies.map(({ place }) => place.x)));
  });

  job(
    "life",
    8,
    (size, start = list(600, () => `${below(40)},${below(40)}`)) =>
      () =>
        repeat(size, () => {
          const alive = new Set(start);
          const around = new Map();
          for (const cell of alive) {
            const [x, y] = cell.split(",").map(Number);
            for (const dx of [-1, 0, 1]) {
              for (const dy of [-1, 0, 1]) {
                const key = `${x + dx},${y + dy}`;
                if (dx || dy) around.set(key, (around.get(key) ?? 0) + 1);
              }
            }
          }
          return [...around].filter(([cell, count]) => count === 3 || (count === 2 && alive.has(cell))).length;
        }),
  );

  job("versions", 3000, (size, tags = list(size, () => `v${below(9)}.${below(30)}.${below(99)}`)) => () => {
    const parse = (tag) =>
      tag
        .slice(1)
        .split(".")
        .map((part) => Number.parseInt(part, 10));
    const compare = ([a, b, c], [x, y, z]) => a - x || b - y || c - z;
    return tags
      .map(parse)
      .sort(compare)
      .filter(([major]) => major >= 3)
      .map((parts) => parts.join("."))[size >> 2];
  });

  job("undo-history", 10000, (size) => () => {
    const setIn = (value, [key, ...rest], leaf) => {
      const inner = rest.length > 0 ? setIn(value[key], rest, leaf) : leaf;
      return Array.isArray(value) ? value.map((old, at) => (at === key ? inner : old)) : { ...value, [key]: inner };
    };
    let history = [{ title: "notes", pages: list(12, () => ({ text: "", style: { size: 10, bold: false } })) }];
    for (let edit = 0; edit < size; edit++) {
      history = [...history.slice(-9), setIn(history.at(-1), ["pages", edit % 12, "style", "size"], edit)];
    }
    return history[0].pages[3].style.size;
  });

  job("state-machine", 100000, (size, events = list(size, () => ({ type: word(), amount: below(50) }))) => () => {
    function* machine(total = 0) {
      for (;;) {
        const { type, amount } = yield total;
        switch (type) {
          case "amber":
          case "ember":
            total += amount;
            break;
          case "moss":
            total = Math.trunc(total / 2);
            break;
          default:
            total++;
        }
      }
    }
    const running = machine();
    return events.reduce((_, event) => running.next(event).value, running.next().value);
  });

  job("memoize", 15000, (size) => () => {
    const memoize =
      (compute, cache = new Map()) =>
      (...values) => {
        const key = JSON.stringify(values);
        if (!cache.has(key)) cache.set(key, compute(...values));
        return cache.get(key);
      };
    const colour = memoize(
      (level, { alpha }) =>
        `#${[level, 255 - level, alpha].map((part) => part.toString(16).padStart(2, "0")).join("")}`,
    );
    return repeat(size, (round) => colour(round & 255, { alpha: round % 13 }).charCodeAt(2));
  });
}
