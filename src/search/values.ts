/** The texts and numbers in a tool's input, in order. Its keys are the format's words, and not the session's. */
export function valuesIn(input: unknown): string[] {
  const values: string[] = [];
  const pending = [input];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "string" || typeof value === "number") values.push(String(value));
    else if (typeof value === "object" && value !== null)
      for (const each of Object.values(value).reverse()) pending.push(each);
  }
  return values;
}
