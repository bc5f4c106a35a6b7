import { Interface as CallbackInterface, type Options } from "../readline.ts";

class Interface extends CallbackInterface {
  override question(query: string): Promise<string> {
    return new Promise((resolve) => super.question(query, resolve));
  }
}

export default { Interface, createInterface: (options: Options) => new Interface(options) };
