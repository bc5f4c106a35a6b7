import path from "path-browserify";

export default Object.assign(path, { toNamespacedPath: (given: string): string => given });
