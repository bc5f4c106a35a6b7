// biome-ignore lint/style/useNodejsImportProtocol: this is the npm package.
import decoder from "string_decoder";

export default decoder;
