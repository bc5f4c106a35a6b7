import { answer, type Host, keepBytes } from "../binding.ts";
import { HandleTable } from "../quota.ts";
import { parseUrl } from "./url.ts";

export interface RequestHead {
  url: string;
  method: string;
  headers: [string, string][];
  redirect: RequestRedirect;
}

export interface ResponseHead {
  url: string;
  status: number;
  statusText: string;
  headers: [string, string][];
  redirected: boolean;
  hasBody: boolean;
}

interface Transfer {
  readonly controller: AbortController;
  reader?: ReadableStreamDefaultReader<Uint8Array>;
}

const MOST_REDIRECTS = 20;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const BODY_HEADERS = ["content-encoding", "content-language", "content-length", "content-location", "content-type"];
const ORIGIN_HEADERS = ["authorization", "proxy-authorization", "cookie", "host"];

const failed = (why: string): Error => new TypeError("fetch failed", { cause: new Error(why) });

function requireUrl(text: string, base?: URL): URL {
  const url = parseUrl(text, base?.href);
  if (!url) throw failed("Invalid URL");
  return url;
}

export function fetchBinding(host: Host) {
  const transfers = new HandleTable<Transfer>(host.quota);

  host.onDispose(() => {
    for (const { controller } of transfers.values()) controller.abort();
  });

  function requirePermission(url: URL, isFirst: boolean): void {
    if (isFirst && url.protocol === "data:") return;
    if (url.protocol !== "http:" && url.protocol !== "https:") throw failed("unknown scheme");
    host.permissions.requireNet("connect to", url.hostname, Number(url.port) || (url.protocol === "https:" ? 443 : 80));
  }

  /** Follows redirects itself, so that each address is checked. https://fetch.spec.whatwg.org/#http-redirect-fetch */
  async function follow(transfer: Transfer, head: RequestHead, firstBody: BodyInit | undefined): Promise<ResponseHead> {
    const headers = new Headers(head.headers);
    let [url, method, body] = [requireUrl(head.url), head.method, firstBody];
    for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
      requirePermission(url, hops === 0);
      const response = await fetch(url, {
        method,
        headers,
        body,
        redirect: "manual",
        // A page's cookies are not the guest's.
        credentials: "omit",
        signal: transfer.controller.signal,
      });
      if (response.type === "opaqueredirect" && head.redirect !== "manual")
        throw failed("the browser hides where a redirect leads");
      const { status, statusText } = response;
      const location = REDIRECTS.has(status) ? response.headers.get("location") : null;
      if (location === null || head.redirect === "manual") {
        transfer.reader = response.body?.getReader();
        return {
          url: response.url,
          status,
          statusText,
          headers: [...response.headers],
          redirected: hops > 0,
          hasBody: response.body !== null,
        };
      }
      await response.body?.cancel();
      if (head.redirect === "error") throw failed("unexpected redirect");
      if (status === 303 ? method !== "HEAD" : status < 303 && method === "POST") {
        [method, body] = ["GET", undefined];
        for (const name of BODY_HEADERS) headers.delete(name);
      }
      const next = requireUrl(location, url);
      if (next.origin !== url.origin) for (const name of ORIGIN_HEADERS) headers.delete(name);
      url = next;
    }
    throw failed("redirect count exceeded");
  }

  function step(id: number, handle: number, action: (transfer: Transfer) => Promise<unknown>, bytes = 0): void {
    const start = async () => {
      const transfer = transfers.get(handle);
      if (!transfer) throw new TypeError("terminated");
      return action(transfer);
    };
    answer(host, id, (done) => host.loop.request("fetch", start, done), bytes);
  }

  return {
    open: (): number => transfers.add(() => ({ controller: new AbortController() })),
    send(id: number, handle: number, head: RequestHead, body: Uint8Array | undefined): void {
      const kept = body && keepBytes(body);
      step(id, handle, (transfer) => follow(transfer, head, kept), kept?.length);
    },
    read(id: number, handle: number): void {
      // A chunk may be a view of a larger buffer, which would cross whole.
      step(id, handle, async ({ reader }) => (await reader?.read())?.value?.slice() ?? null);
    },
    close: (handle: number): void => transfers.remove(handle)?.controller.abort(),
  };
}
