export {
  generateKey,
  isPublicKey,
  isSignedBy,
  machineIdOf,
  type Signer,
  signerOf,
} from "./keys.js";
