import { codeOf } from "../failure";

export async function connect(path: string, timeoutMs: number, signal?: AbortSignal): Promise<string | null> {
  const { createConnection } = await import("node:net");
  return new Promise((resolve) => {
    const socket = createConnection(path);
    const finish = (code: string | null): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      socket.destroy();
      resolve(code);
    };
    const abort = (): void => finish("ABORT_ERR");
    const timer = setTimeout(finish, timeoutMs, "ETIMEDOUT");
    signal?.addEventListener("abort", abort);
    socket.once("connect", () => finish(null)).on("error", (error) => finish(codeOf(error) ?? "EIO"));
  });
}
