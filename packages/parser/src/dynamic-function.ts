/**
 * The script that `new Function` and its kin compile. Parse `source` with the `parametersEnd` option; the function is
 * the expression of its only statement. https://tc39.es/ecma262/#sec-createdynamicfunction
 */
export function dynamicFunctionSource(
  prefix: "function" | "function*" | "async function" | "async function*",
  parameters: string,
  body: string,
): { source: string; parametersEnd: number } {
  const head = `(${prefix} anonymous(${parameters}\n`;
  return { source: `${head}) {\n${body}\n})`, parametersEnd: head.length };
}
