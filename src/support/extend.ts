/**
 * `{ ...base, ...more }`, for code that runs once per case or hit. Node 20 gives each such spread a
 * shape of its own, which takes six times as long to make and slows down all that reads it.
 */
export function extend<Base extends object, const More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return Object.assign({}, base, more)
}
