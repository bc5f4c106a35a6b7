import { bind } from "../host.ts";
import { WriteStream } from "../process/stdio.ts";

export default { WriteStream, isatty: (fd: number): boolean => bind("core").terminalSize(fd) !== undefined };
