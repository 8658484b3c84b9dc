import type { ResultAsync } from "neverthrow";
import type { Failure } from "../../failure";
import type { Inputs } from "../prompt/inputs";
import type { PromptInput } from "../prompt/template";

/** Something that the server lists: a prompt if it has a `prompt` name, a resource if it has a `uri`, or both. */
export interface Offer {
  readonly prompt?: string;
  readonly uri?: string;
  readonly title: string;
  readonly description: string;
  readonly inputs?: readonly PromptInput[];
  /** Its texts, read anew so that an edit shows at once. */
  load(inputs: Inputs): ResultAsync<readonly string[], Failure<string>>;
}

/** Told of each file or folder that is left out. */
export type Skip = (failure: Failure<string>) => void;
