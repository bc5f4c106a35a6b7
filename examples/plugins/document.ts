/** The host's documents, as a class that plug-ins can use but not look inside. */

import { type Context, FunctionTemplate, type ObjectValue } from "flatplane";

export interface Document {
  title: string;
  readonly lines: string[];
  readonly tags: Map<string, string>;
}

const documentOf = (wrapper: ObjectValue): Document => wrapper.getInternalField(0) as Document;

const DocumentClass = new FunctionTemplate(
  () => {
    throw new TypeError("Only the host makes documents");
  },
  { name: "Document" },
);

DocumentClass.instanceTemplate.internalFieldCount = 1;
DocumentClass.instanceTemplate.setAccessor("title", {
  get: (info) => documentOf(info.this).title,
  set(value, info) {
    documentOf(info.this).title = value.toString();
  },
});
DocumentClass.prototypeTemplate.set(
  "append",
  new FunctionTemplate((info) => documentOf(info.this).lines.push(info.args.join(" ")), { receiver: DocumentClass }),
);
// A tag such as `author` reads as the property `$author`.
DocumentClass.instanceTemplate.setInterceptor({
  get: (key, { holder }) => (key.startsWith("$") ? documentOf(holder).tags.get(key.slice(1)) : undefined),
});

export function wrapDocument(context: Context, document: Document): ObjectValue {
  const wrapper = DocumentClass.instanceTemplate.newInstance(context);
  wrapper.setInternalField(0, document);
  return wrapper;
}
