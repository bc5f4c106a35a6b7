/** A form as the body of a message. */

import { Buffer } from "../node/buffer.ts";
import { Blob, File } from "./blob.ts";
import { crypto } from "./crypto.ts";
import { FormData } from "./form.ts";
import { URLSearchParams } from "./url.ts";

const withCrLf = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");
const quoted = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;

/** https://html.spec.whatwg.org/#multipart-form-data */
export function toMultipart(form: FormData): Blob {
  const boundary = `formdata-${crypto.randomUUID()}`;
  const parts = [...form].flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCrLf(name))}`;
    if (typeof value === "string") return [`${head}\r\n\r\n${withCrLf(value)}\r\n`];
    const type = value.type || "application/octet-stream";
    return [`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, "\r\n"];
  });
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}

const unparsable = (): Error => new TypeError("Failed to parse body as FormData.");

function parameterOf(header: string, name: string): string | undefined {
  const [, inQuotes, bare] = new RegExp(`;\\s*${name}=(?:"([^"]*)"|([^;\\s]+))`, "i").exec(header) ?? [];
  return inQuotes?.replace(/%(0A|0D|22)/g, decodeURIComponent) ?? bare;
}

/** `part` has a character for each byte, from the end of one boundary to the start of the next. */
function appendPart(form: FormData, part: string): void {
  const headEnd = part.indexOf("\r\n\r\n");
  const head = Buffer.from(part.slice(0, Math.max(headEnd, 0)), "latin1").toString();
  const disposition = /^content-disposition:.*/im.exec(head)?.[0] ?? "";
  const [name, filename] = ["name", "filename"].map((key) => parameterOf(disposition, key));
  if (name === undefined) throw unparsable();
  const bytes = Buffer.from(part.slice(headEnd + 4), "latin1");
  const type = /^content-type:(.*)/im.exec(head)?.[1].trim() ?? "text/plain";
  form.append(name, filename === undefined ? bytes.toString() : new File([bytes], filename, { type }));
}

/** https://fetch.spec.whatwg.org/#dom-body-formdata */
export function parseForm(bytes: Uint8Array, type: string): FormData {
  const form = new FormData();
  if (/^application\/x-www-form-urlencoded\b/i.test(type)) {
    for (const [name, value] of new URLSearchParams(`?${Buffer.from(bytes)}`)) form.append(name, value);
    return form;
  }
  if (!/^multipart\/form-data\b/i.test(type))
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  const parts = `\r\n${Buffer.from(bytes).toString("latin1")}`.split(`\r\n--${parameterOf(type, "boundary")}`).slice(1);
  if (!parts.pop()?.startsWith("--")) throw unparsable();
  for (const part of parts) appendPart(form, part);
  return form;
}
