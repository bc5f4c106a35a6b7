/** The client only. */

import { load } from "../host.ts";
import { clientFunctions } from "../http/client.ts";

// It takes the host's events for both.
load("node/http");

export default clientFunctions("https:");
