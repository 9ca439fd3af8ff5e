/** `all` hides every value of the pillar, `secrets` only those that are or look secret, and `none` nothing. */
export const MASK_LEVELS = ['all', 'secrets', 'none'] as const;
export type MaskLevel = (typeof MASK_LEVELS)[number];
