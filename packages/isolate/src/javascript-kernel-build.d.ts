declare module "*/generated/javascript-kernel.js" {
  export default function instantiate(memory: WebAssembly.Memory, hostImports: object): object;
}
