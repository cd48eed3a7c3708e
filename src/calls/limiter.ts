export type Release = () => void

export interface Limiter {
  /** Resolves when a slot is free. `urgent` callers go first. */
  acquire(urgent?: boolean): Promise<Release>
  run<T>(work: () => Promise<T>, urgent?: boolean): Promise<T>
  /** Halves the limit after a rate limit. It grows back as calls succeed. */
  backOff(): void
}

/** First in, first out, with a limit that adapts: the common limiters have a fixed one. */
export function createLimiter(maxInFlight: number): Limiter {
  const queues = { urgent: new Set<() => void>(), normal: new Set<() => void>() }
  let limit = maxInFlight
  let inFlight = 0
  // The calls of one burst all meet the same rate limit, which should halve the limit only once.
  let staleCalls = 0

  function admit(): void {
    for (const queue of [queues.urgent, queues.normal]) {
      for (const start of queue) {
        if (inFlight >= Math.floor(limit)) return
        queue.delete(start)
        inFlight++
        start()
      }
    }
  }

  function release(): void {
    inFlight--
    staleCalls = Math.max(0, staleCalls - 1)
    admit()
  }

  function acquire(urgent = false): Promise<Release> {
    return new Promise((resolve) => {
      queues[urgent ? 'urgent' : 'normal'].add(() => resolve(release))
      admit()
    })
  }

  return {
    acquire,
    async run(work, urgent) {
      await acquire(urgent)
      try {
        const result = await work()
        limit = Math.min(maxInFlight, limit + 1 / (limit + 1))
        return result
      } finally {
        release()
      }
    },
    backOff() {
      if (staleCalls > 0) return
      limit = Math.max(1, Math.min(limit, inFlight || limit) / 2)
      staleCalls = inFlight
    },
  }
}
