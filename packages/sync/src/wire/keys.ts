import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify } from "node:crypto";
import { sha256 } from "@troupe/core";

const PREFIX = "ed25519:";

/** What a signature is for. One made for an envelope can never pass for an event's. */
export type Purpose = "envelope" | "event" | "presence";

export interface Signer {
  /** The public key, as people pass it on: `ed25519:` and 43 characters. */
  key: string;
  sign(purpose: Purpose, text: string): string;
}

/** A new private key, as PEM. */
export function generateKey(): string {
  const { privateKey } = generateKeyPairSync("ed25519");
  return privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

export function signerOf(pem: string): Signer {
  const privateKey = createPrivateKey(pem);
  return {
    key: PREFIX + createPublicKey(privateKey).export({ format: "jwk" }).x,
    sign: (purpose, text) => sign(null, signed(purpose, text), privateKey).toString("base64url"),
  };
}

/** The last character holds two spare bits. Only one spelling is taken, so keys compare as text. */
export function isPublicKey(text: string): boolean {
  return /^ed25519:[\w-]{42}[AEIMQUYcgkosw048]$/.test(text);
}

export function isSignedBy(key: string, purpose: Purpose, text: string, signature: string) {
  if (!isPublicKey(key)) return false;
  const jwk = { kty: "OKP", crv: "Ed25519", x: key.slice(PREFIX.length) };
  const publicKey = createPublicKey({ key: jwk, format: "jwk" });
  return verify(null, signed(purpose, text), publicKey, Buffer.from(signature, "base64url"));
}

/** A machine's id comes from its key, so nobody can take another's. */
export function machineIdOf(key: string): string {
  return `mc_${sha256(key).slice("sha256:".length).slice(0, 32)}`;
}

function signed(purpose: Purpose, text: string): Buffer {
  return Buffer.from(`troupe/${purpose}/1\n${text}`);
}
/** A name that matches cannot be mistaken for a machine's id, a flag or a terminal's control sequence. */
export const MACHINE_NAME = /^(?!mc_)[\p{L}\p{N}][\p{L}\p{N}._-]{0,62}$/u;
