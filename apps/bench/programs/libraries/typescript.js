{
  const { inputs, list, step } = workload;
  const moduleText = (index) => `
import type { Token } from "./marked";
${index ? `import { Store as Base } from "./store${index - 1}";` : "class Base<T> { seed?: T }"}
export enum Kind { Open, Closed = ${index + 1} }
type Patch<T> = { readonly [K in keyof T]?: T[K] extends object ? Patch<T[K]> : T[K] };
type Change = { kind: Kind.Open; token: Token } | { kind: Kind.Closed; reason: string };
export class Store<T extends { id: number }> extends Base<T> {
  private rows${index}: T[] = [];
  find${index}(patch: Patch<T>, ...more: number[]) {
    return this.rows${index}.filter(({ id }) => more.indexOf(id) >= 0).map((row) => ({ ...row, ...patch }))[0]?.id ?? -1;
  }
}
export function describe(change: Change): number {
  for (const part of [1, 2]) if (change.kind === Kind.Closed) return \`\${change.reason}: \${part}\`;
  return change.kind === Kind.Open ? change.token.raw.length : change.missing;
}`;
  const files = {
    "/lib.d.ts": inputs["typescript/lib/lib.es5.d.ts"],
    "/marked.d.ts": inputs["marked/lib/marked.d.ts"],
  };
  const roots = list(8, (index) => `/store${index}.ts`);
  for (const [index, name] of roots.entries()) files[name] = moduleText(index);

  const emitted = [];
  const options = { strict: true, declaration: true, skipLibCheck: true, target: ts.ScriptTarget.ES5, types: [] };
  const program = ts.createProgram(roots, options, {
    getSourceFile: (name, target) => (name in files ? ts.createSourceFile(name, files[name], target) : undefined),
    getDefaultLibFileName: () => "/lib.d.ts",
    getCurrentDirectory: () => "/",
    getCanonicalFileName: (name) => name,
    getNewLine: () => "\n",
    useCaseSensitiveFileNames: () => true,
    fileExists: (name) => name in files,
    readFile: (name) => files[name],
    writeFile: (name, text) => emitted.push(name, text),
  });

  step("check", 1, () =>
    ts
      .getPreEmitDiagnostics(program)
      .map((found) => [found.start, ts.flattenDiagnosticMessageText(found.messageText, "\n")]),
  );
  step("emit", 1, () => [program.emit().emitSkipped, emitted]);
  step("downlevel", 1, () => ts.transpile(inputs["marked/lib/marked.umd.js"], { target: ts.ScriptTarget.ES5 }));
}
