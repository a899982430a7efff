/** It cannot pass for a machine's id, a flag or a terminal's control sequence. */
export const MACHINE_NAME = /^(?!mc_)[\p{L}\p{N}][\p{L}\p{N}._-]{0,62}$/u;
