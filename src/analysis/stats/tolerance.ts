/** Smaller differences between scores come from floating-point arithmetic, not from the data. */
export const TOLERANCE = 1e-10
