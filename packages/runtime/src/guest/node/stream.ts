import Stream from "readable-stream/lib/stream.js";
import { webAdapters } from "../stream-adapters.ts";

Object.assign(Stream.Readable, webAdapters(Stream.Readable));

export default Stream;
