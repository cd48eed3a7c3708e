import type { Reply } from './reply.ts'

/** Which model gave a reply, as far as its server tells. */
export type Served = Pick<Reply, 'model' | 'weights'>

const SNAPSHOT_DATE = /[-@]20\d\d-?\d\d-?\d\d(?:-v\d+(?::\d+)?)?$/

/** Keeps a run to the replies of one model, whatever its name stands for today. */
export interface ServedModel {
  /** Unknown until the first reply. */
  readonly current: Served | undefined
  /** Stored replies are taken on trust, because the probe failed. */
  readonly isUnconfirmed: boolean
  /** Whether a stored reply is this model's. The first question may cost a probe. */
  gave(stored: Served): Promise<boolean>
  /** Whether a reply that has just arrived is this model's. */
  accepts(fresh: Served): boolean
}

/** `probe` makes one small call, and gives nothing if it fails. */
export function createServedModel(
  name: string,
  probe: () => Promise<Served | undefined>,
): ServedModel {
  let current: Served | undefined
  let isConfirmed = false
  let probing: Promise<void> | undefined

  function adopt(served: Served): boolean {
    if (current && !isSameModel(current, served)) return false
    current = { model: current?.model ?? served.model, weights: current?.weights ?? served.weights }
    return true
  }

  function accepts(fresh: Served): boolean {
    const isSame = adopt(fresh)
    isConfirmed ||= isSame
    return isSame
  }

  /** A local server answers to any name, so a snapshot's counts only if the reply bore it too. */
  const isPinned = ({ model, weights }: Served): boolean =>
    SNAPSHOT_DATE.test(name) && !weights && (model ?? name).includes(name.replace(/^.*\//, ''))

  return {
    get current() {
      return current
    },
    get isUnconfirmed() {
      return !isConfirmed
    },
    accepts,
    async gave(stored) {
      if (isPinned(stored)) return accepts(stored)
      if (!isConfirmed) {
        probing ??= probe().then((served) => void (served && accepts(served)))
        await probing
      }
      return adopt(stored)
    },
  }
}

/** What either side does not say cannot differ. */
export function isSameModel(a: Served, b: Served): boolean {
  const agree = (field: keyof Served): boolean => !a[field] || !b[field] || a[field] === b[field]
  return agree('model') && agree('weights')
}

export function describeServed({ model, weights }: Served): string {
  return weights ? `${model} (${weights})` : String(model)
}
