import { createCipheriv, createDecipheriv, randomBytes, scrypt } from "node:crypto";
import { err, ok, type Result } from "neverthrow";
import * as z from "zod/mini";

/** An encrypted record; every field is base64. */
export const Sealed = z.object({
  salt: z.string(),
  check: z.string(),
  iv: z.string(),
  tag: z.string(),
  data: z.string(),
});
export type Sealed = z.infer<typeof Sealed>;

interface Derived {
  readonly key: Buffer;
  /** Stored with each record, to tell a wrong key from a changed record. */
  readonly check: string;
}

const CIPHER = "aes-256-gcm";
// Part of the stored format, so not left to Node's defaults.
const SCRYPT = { N: 16_384, r: 8, p: 1 };

/** Encrypts and decrypts with one secret. `place` is authenticated too, so that a record cannot be moved. */
export class Keyring {
  readonly #secret: string;
  readonly #derived = new Map<string, Promise<Derived>>();

  constructor(secret: string) {
    this.#secret = secret;
  }

  async seal(text: string, salt: string, place: string): Promise<Sealed> {
    const { key, check } = await this.#derive(salt);
    const iv = randomBytes(12);
    const cipher = createCipheriv(CIPHER, key, iv).setAAD(Buffer.from(place));
    const data = Buffer.concat([cipher.update(text), cipher.final()]).toString("base64");
    return { salt, check, iv: iv.toString("base64"), tag: cipher.getAuthTag().toString("base64"), data };
  }

  async open(sealed: Sealed, place: string): Promise<Result<string, "wrong-key" | "tampered">> {
    const { key, check } = await this.#derive(sealed.salt);
    if (check !== sealed.check) return err("wrong-key");
    try {
      const decipher = createDecipheriv(CIPHER, key, Buffer.from(sealed.iv, "base64"), { authTagLength: 16 });
      decipher.setAAD(Buffer.from(place)).setAuthTag(Buffer.from(sealed.tag, "base64"));
      return ok(Buffer.concat([decipher.update(sealed.data, "base64"), decipher.final()]).toString());
    } catch {
      return err("tampered");
    }
  }

  #derive(salt: string): Promise<Derived> {
    const derived =
      this.#derived.get(salt) ??
      new Promise<Derived>((resolve, reject) =>
        scrypt(this.#secret, salt, 40, SCRYPT, (error, bytes) =>
          error ? reject(error) : resolve({ key: bytes.subarray(0, 32), check: bytes.toString("base64", 32) }),
        ),
      );
    this.#derived.set(salt, derived);
    return derived;
  }
}
