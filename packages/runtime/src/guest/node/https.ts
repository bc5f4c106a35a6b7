/** The client only. */

import { load } from "../host.ts";
import { ClientRequest, clientFunctions } from "../http/client.ts";

// It takes the host's events for both.
load("node/http");

class SecureRequest extends ClientRequest {
  static override readonly protocol = "https:";
}

export default clientFunctions(SecureRequest);
