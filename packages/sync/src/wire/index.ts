export { type Beat, join, openBeat, openFrame, sealBeat, sealFrame, split } from "./frame.js";
export type { Notice } from "./ownerless-facts.js";
export { type Parcel, packParcel, unpackParcel } from "./parcel.js";
