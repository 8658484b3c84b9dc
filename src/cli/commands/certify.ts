import { certifyStore } from "../../calls/certify-store";
import { answer } from "../answer";
import type { Arguments } from "../arguments";
import { wrap } from "../report/screen";
import { faults, plural } from "../report/words";

export async function run(args: Arguments): Promise<number> {
  const certified = await certifyStore();
  const code = await answer(args, certified, ({ citizens, defects, store }, screen) => {
    const count = wrap(screen, "", `${plural(citizens.length, "citizen")} in ${screen.path(store)}`);
    return [count, ...faults(screen, [], defects, defects.length)].join("\n");
  });
  return certified.isOk() && certified.value.defects.length > 0 ? 1 : code;
}
