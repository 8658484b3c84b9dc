// The build puts this in place of the SDK's own shims, which bring a JSON Schema validator that only tools
// and elicitation use. This server has neither.

export { default as process } from "node:process";

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error("this server has no JSON Schemas to check");
  }
}
