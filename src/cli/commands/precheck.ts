import { precheckSession } from "../../calls/precheck-resume";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { wrap } from "../report/screen";

export function run(args: Arguments): Promise<number> {
  return answer(args, precheckSession(args.operands[0] ?? ""), ({ gardenId, cwd, model }, screen) =>
    wrap(screen, "", `${gardenId} is ready to resume in ${screen.path(cwd)} with ${model.provider}/${model.id}`),
  );
}
