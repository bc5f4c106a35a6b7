import channels from "unenv/node/diagnostics_channel";

export default channels;
