// biome-ignore lint/style/useNodejsImportProtocol: this is the npm package.
import assert from "assert";

export default assert;
