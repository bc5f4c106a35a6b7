export { type BundleOptions, bundleKernel, type KernelFactory } from "./bundle.ts";
export { type CompiledKernel, type CompileOptions, compileKernel, readSignatures } from "./compile.ts";
export type { DeclaredType, Parameter, Signature } from "./source/annotations.ts";
export { KernelError } from "./source/error.ts";
