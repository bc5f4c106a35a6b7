import Stream from "readable-stream/lib/stream.js";
import { restoreNames } from "../names.ts";
import { addWebAdapters } from "../stream-adapters.ts";

restoreNames({ Stream });
addWebAdapters(Stream);

export default Stream;
