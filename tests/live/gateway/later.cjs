// Moves Node's clock three days on.
const now = () => RealDate.now() + 3 * 86_400_000
const RealDate = Date

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [now()], kind),
  get: (target, name) => (name === 'now' ? now : target[name]),
})
