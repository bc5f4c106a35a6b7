import { Base, clamp } from "./shared.mjs";

const DEFAULTS = { limit: 100, order: "ascending", fields: ["id", "name", "createdAt"] };

export function total(values) {
  return values.reduce((sum, value) => sum + value, 0);
}

export function paginate(rows, { page = 1, limit = DEFAULTS.limit } = {}) {
  const pages = Math.ceil(rows.length / limit);
  const start = (clamp(page, 1, pages) - 1) * limit;
  return { rows: rows.slice(start, start + limit), page, pages };
}

export async function fetchAll(client, path, query = {}) {
  const rows = [];
  for (let page = 1; ; page++) {
    const search = Object.entries({ ...query, page }).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    const response = await client.get(`${path}?${search.join("&")}`);
    if (!response.ok) throw new Error(`Request for ${path} failed with ${response.status}`);
    rows.push(...response.body.rows);
    if (page >= response.body.pages) return rows;
  }
}

export function validate(row) {
  const problems = [];
  for (const field of DEFAULTS.fields) {
    if (row[field] === undefined) problems.push({ field, message: `${field} is required` });
  }
  if (typeof row.name === "string" && !/^[\w -]{1,80}$/.test(row.name)) {
    problems.push({ field: "name", message: "name has characters that are not allowed" });
  }
  return problems;
}

export default class Store extends Base {
  #rows = new Map();

  add(id, row = {}) {
    this.#rows.set(id, { ...row, id });
    this.notify({ type: "add", id });
    return this.#rows.size;
  }

  remove(id) {
    if (!this.#rows.delete(id)) return false;
    this.notify({ type: "remove", id });
    return true;
  }

  list({ order = DEFAULTS.order, ...options } = {}) {
    const rows = [...this.#rows.values()].sort((a, b) => (order === "ascending" ? a.id - b.id : b.id - a.id));
    return paginate(rows, options);
  }
}
