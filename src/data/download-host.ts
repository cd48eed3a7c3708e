import { createThrottle, type Throttle } from '../calls/throttle.ts'

// Hugging Face counts requests in windows of five minutes.
const MAX_WAIT_MS = 360_000

/** What the downloads from one origin share. */
export interface Host {
  throttle: Throttle
  /** Until then, silence may mean that there is no network, and is not worth another try. */
  hasAnswered: boolean
}

/** Gives each URL's host. */
export function createHosts(log: (line: string) => void): (url: string) => Host {
  const hosts = new Map<string, Host>()

  function createHost(origin: string): Host {
    let announcedUntilMs = 0
    function onPause(waitMs: number): void {
      if (performance.now() < announcedUntilMs) return
      announcedUntilMs = performance.now() + waitMs
      log(`  ${origin} limits the rate of requests: waiting ${Math.ceil(waitMs / 1000)} s`)
    }
    const throttle = createThrottle({
      concurrency: Infinity,
      maxWaitMs: MAX_WAIT_MS,
      cure: 'Try again later, or set HF_TOKEN or MEMTRIAL_MIRROR.',
      onPause,
    })
    return { throttle, hasAnswered: false }
  }

  return (url) => {
    const { origin } = new URL(url)
    const host = hosts.get(origin) ?? createHost(origin)
    hosts.set(origin, host)
    return host
  }
}
