import { bind } from "../../host.ts";
import posix from "../path.ts";

const win32 = { ...bind("windowsPaths"), sep: "\\", delimiter: ";", posix };

export default Object.assign(win32, { win32 });
