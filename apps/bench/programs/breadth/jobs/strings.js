{
  const { job, list, logLine, names, repeat, sentence, users } = breadth;

  job("templates", 25000, (size, rows = users(size)) => () => {
    let html = "";
    for (const { id, name, age, active } of rows) {
      html += `<tr id="row-${id}" class="${active ? "on" : "off"}"><td>${name}</td><td>${age}</td></tr>\n`;
    }
    return html.length + html.charCodeAt(html.length >> 1);
  });

  job("tagged-templates", 20000, (size) => {
    const sql = (parts, ...values) => ({ text: parts.reduce((text, part, at) => `${text}$${at}${part}`), values });
    return () =>
      repeat(size, (id) => sql`select * from t where id = ${id} and n > ${3}`.text.length + String.raw`\n${id}`.length);
  });

  job("split-join", 12000, (size, rows = users(size)) => () => {
    const csv = rows.map(({ id, name, age, address }) => [id, name, age, address.city].join(",")).join("\n");
    return csv.split("\n").reduce((total, line) => total + Number(line.split(",")[2]), 0);
  });

  job(
    "string-search",
    25000,
    (size, lines = list(200, logLine)) =>
      () =>
        repeat(size, (round) => {
          const line = lines[round % 200];
          return (
            line.indexOf("HTTP") +
            line.includes("moss") +
            line.startsWith("10.") +
            line.endsWith("0") +
            line.lastIndexOf("/")
          );
        }),
  );

  job(
    "case-trim-pad",
    25000,
    (size, keys = names(200)) =>
      () =>
        repeat(size, (round) => {
          const key = ` ${keys[round % 200]} `.trim();
          return (key[0].toUpperCase() + key.slice(1).toLowerCase()).padEnd(20, ".").padStart(24).substring(2).length;
        }),
  );

  job("character-scan", 40000, (size, text = sentence(size)) => () => {
    const tokens = [];
    let current = "";
    for (let index = 0; index < text.length; index++) {
      const character = text[index];
      if (character >= "a" && character <= "z") current += character;
      else if (current) {
        tokens.push(current);
        current = "";
      }
    }
    return tokens.length;
  });

  job("character-codes", 25000, (size, text = sentence(size)) => () => {
    let hash = 0x811c9dc5;
    let shifted = "";
    for (let index = 0; index < text.length; index++) {
      hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193) >>> 0;
      shifted += String.fromCharCode(text.charCodeAt(index) + 1);
    }
    return hash + shifted.length;
  });

  job(
    "unicode",
    6000,
    (size, lines = list(50, () => `${sentence(3)} ✓ 😀 Привет`)) =>
      () =>
        repeat(size, (round) => {
          const line = lines[round % 50];
          let total = [...line].reverse().join("").length + line.normalize("NFD").length;
          for (const character of line.toUpperCase()) total += character.codePointAt(0);
          return total;
        }),
  );

  job(
    "replace-text",
    20000,
    (size, lines = list(100, () => `<b>${sentence(6)}</b> & more`)) =>
      () =>
        repeat(size, (round) => lines[round % 100].replaceAll("<", "&lt;").replace("&", "&amp;").repeat(2).length),
  );

  job(
    "uri",
    10000,
    (size, queries = list(100, () => `${sentence(4)}&=/?`)) =>
      () =>
        repeat(
          size,
          (round) => decodeURIComponent(encodeURIComponent(queries[round % 100])).length + encodeURI(queries[3]).length,
        ),
  );

  job(
    "regexp-test",
    25000,
    (size, keys = names(200).map((key, at) => (at % 3 ? `${key}@example.com` : key))) =>
      () =>
        repeat(
          size,
          (round) => /^[\w.+-]+@[a-z\d-]+(\.[a-z]{2,})+$/i.test(keys[round % 200]) + /\d{3}/.test(keys[round % 199]),
        ),
  );

  job("regexp-groups", 7000, (size, lines = list(size, logLine)) => () => {
    const pattern =
      /^(?<ip>[\d.]+) - \[(?<time>[^\]]+)\] "(?<method>\w+) (?<path>\S+)[^"]*" (?<status>\d+) (?<bytes>\d+)$/;
    return lines.reduce((total, line) => total + Number(pattern.exec(line).groups.bytes), 0);
  });

  job("regexp-replace", 5000, (size, lines = list(100, () => `<p>${sentence(6)} {{name}} & "{{city}}"</p>`)) => {
    const entities = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;" };
    const values = { name: "Ada", city: "Oslo" };
    const render = (line) =>
      line
        .replace(/[<>&"]/g, (found) => entities[found])
        .replace(/\{\{(\w+)\}\}/g, (_, key) => values[key])
        .replace(/(\w+) (\w+)/, "$2 $1");
    return () => repeat(size, (round) => render(lines[round % 100]).length);
  });

  job(
    "regexp-match-split",
    15000,
    (size, text = sentence(size)) =>
      () =>
        text.match(/\b[a-m]\w+/g).length +
        [...text.matchAll(/(\p{L})\p{L}*/gu)].length +
        text.split(/\s+/).length +
        text.search(/\d/),
  );

  job("regexp-lexer", 2000, (size, source = "let total = (price + 12.5) * count; // sum\n".repeat(size)) => () => {
    const rules = Object.entries({
      space: /\s+/y,
      comment: /\/\/.*/y,
      name: /[a-z]\w*/y,
      number: /[\d.]+/y,
      sign: /[^\w\s]/y,
    });
    const tokens = [];
    for (let at = 0; at < source.length; ) {
      for (const [type, rule] of rules) {
        rule.lastIndex = at;
        const found = rule.exec(source);
        if (!found) continue;
        tokens.push({ type, text: found[0] });
        at = rule.lastIndex;
        break;
      }
    }
    return tokens.length;
  });

  job(
    "regexp-construct",
    5000,
    (size, text = sentence(20)) =>
      () =>
        repeat(size, (round) => new RegExp(`^/${round % 200}/([^/]+)/?$|\\bmoss\\b`, "i").test(text)),
  );
}
