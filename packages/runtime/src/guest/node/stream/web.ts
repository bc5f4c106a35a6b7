import * as streams from "../../web/streams.ts";

export default streams;
