import { rmSync } from 'node:fs'
import type { Call, Memory, Query, Scope, Session, Store } from '../../src/kit.ts'
import { BACKENDS, type Site } from './backends.ts'
import { restoreCorpus, saveCorpus } from './corpus.ts'
import type { Homes } from './home.ts'
import type { Setup } from './setup.ts'

const PROBE: Query = { text: 'memory', topK: 1 }

/** Each scope has an OpenClaw of its own: some backends cannot keep two memories apart. */
export function openStore({ keepIn }: Scope, setup: Setup, homes: Homes): Store {
  const backend = BACKENDS[setup.backend]
  let site: Site | undefined
  let unindexed: Session[] = []
  let isProbed = false

  function ensureSite(): Site {
    if (site) return site
    const home = homes.create()
    const kept = keepIn === undefined ? undefined : restoreCorpus(setup, keepIn, home.folder)
    site = { setup, homes, home, corpus: kept ?? { notes: [], rows: {} } }
    return site
  }

  async function search(query: Query, call: Call): Promise<Memory[]> {
    const { home, corpus } = ensureSite()
    // memory-core reports an index without files as a fault.
    if (corpus.notes.length === 0 && Object.keys(corpus.rows).length === 0) return []
    return home.withGateway(backend.tools, (gateway) =>
      backend.search(query, gateway, corpus, call),
    )
  }

  /** A gateway whose memory plugin failed to load still answers, from no memory at all. */
  async function probe(call: Call): Promise<void> {
    await search(PROBE, call)
    isProbed = true
  }

  async function close(): Promise<void> {
    await site?.home.remove()
    site = undefined
    unindexed = []
  }

  return {
    add(session) {
      if (session.turns.length > 0) unindexed.push(session)
    },
    async flush(call) {
      if (unindexed.length === 0) return
      const current = ensureSite()
      await current.home.stop()
      await backend.index(unindexed, current, call).finally(current.home.stop)
      unindexed = []
      if (keepIn) saveCorpus(current.corpus, setup, current.home.folder, keepIn)
    },
    // Starting the gateway here keeps its start out of the first search's latency.
    async ready(call) {
      await probe(call)
      return true
    },
    search,
    async answer(query, call) {
      if (!isProbed) await probe(call)
      return ensureSite().home.withGateway(backend.tools, (gateway) => gateway.ask(query, call))
    },
    async clear() {
      await close()
      if (keepIn) rmSync(keepIn, { recursive: true, force: true })
    },
    close,
  }
}
