declare module "workerpool/src/generated/embeddedWorker.js" {
  const source: string;
  export default source;
}
