function partsOf({ href, origin, protocol, username, password, host, hostname, port, pathname, search, hash }: URL) {
  return { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash };
}

export type UrlParts = ReturnType<typeof partsOf>;

export function urlBinding() {
  return {
    parse: (input: string, base: string | undefined) =>
      URL.canParse(input, base) ? partsOf(new URL(input, base)) : undefined,
    update(href: string, name: keyof UrlParts, value: string): UrlParts | undefined {
      const url = new URL(href);
      if (!Object.hasOwn(partsOf(url), name) || (name === "href" && !URL.canParse(value))) return undefined;
      return partsOf(Object.assign(url, { [name]: value }));
    },
    parseQuery: (query: string): [string, string][] => [...new URLSearchParams(`${query}`)],
    formatQuery: (pairs: [string, string][]): string => new URLSearchParams(pairs).toString(),
  };
}
