import PQueue from 'p-queue'

export type Release = () => void

export interface Limiter {
  /** Resolves when a slot is free. `urgent` callers go first. */
  acquire(urgent?: boolean): Promise<Release>
  run<T>(work: () => Promise<T>, urgent?: boolean): Promise<T>
  /** Halves the limit after a rate limit. It grows back as calls succeed. */
  backOff(): void
}

/** First in, first out, with a limit that adapts. */
export function createLimiter(maxInFlight: number): Limiter {
  const queue = new PQueue({ concurrency: maxInFlight })
  let limit = maxInFlight
  // The calls of one burst all meet the same rate limit, which should halve the limit only once.
  let staleCalls = 0
  queue.on('next', () => staleCalls--)

  function setLimit(next: number): void {
    limit = Math.max(1, Math.min(maxInFlight, next))
    queue.concurrency = Math.floor(limit)
  }

  function acquire(urgent = false): Promise<Release> {
    return new Promise((admit) => {
      const occupySlot = () => new Promise<void>((release) => admit(release))
      void queue.add(occupySlot, { priority: urgent ? 1 : 0 })
    })
  }

  return {
    acquire,
    async run(work, urgent) {
      const release = await acquire(urgent)
      try {
        const result = await work()
        if (limit < maxInFlight) setLimit(limit + 1 / (limit + 1))
        return result
      } finally {
        release()
      }
    },
    backOff() {
      if (staleCalls > 0) return
      staleCalls = queue.pending
      setLimit(Math.min(limit, queue.pending || limit) / 2)
    },
  }
}
