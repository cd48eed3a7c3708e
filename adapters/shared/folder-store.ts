import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import envPaths from 'env-paths'
import type { Adapter, Awaitable, Call, Scope, Store } from '../../src/kit.ts'
import { CallError } from '../../src/kit.ts'

type OpenInFolder = (scope: Scope & { keepIn: string }, call: Call) => Awaitable<Store>

/** Where stores lie until they are cleared. It outlives the process, so that a run can resume. */
export function storesFolder(adapter: string, option: string | undefined): string {
  return resolve(option ?? join(envPaths('memtrial', { suffix: '' }).data, 'stores', adapter))
}

/**
 * For embedded backends: gives each scope a folder as `keepIn`, made by the first `add` and
 * removed by `clear`. The backend need only let go of its files, in `close`.
 */
export function inFolders(root: string, open: OpenInFolder): Adapter['open'] {
  return (scope) => {
    const own = join(root, scope.id)
    const folder = scope.keepIn && !existsSync(own) ? scope.keepIn : own
    let store: Promise<Store> | undefined

    function opened(call: Call): Promise<Store> {
      store ??= (async () => open({ ...scope, keepIn: folder }, call))().catch((error) => {
        store = undefined
        throw error
      })
      return store
    }

    function exists(): boolean {
      if (existsSync(folder)) return true
      if (!scope.state.get('created')) return false
      throw new CallError(
        'permanent',
        `the store in ${folder} is gone. Ingest it again with MEMTRIAL_RESUME=off.`,
      )
    }

    async function close(call: Call): Promise<void> {
      const closing = store
      store = undefined
      await (await closing)?.close?.(call)
    }

    return {
      async add(session, call) {
        if (!exists()) mkdirSync(folder, { recursive: true })
        if (!scope.state.get('created')) scope.state.set('created', true)
        await (await opened(call)).add(session, call)
      },
      async flush(call) {
        if (exists()) await (await opened(call)).flush?.(call)
      },
      search: async (query, call) => (exists() ? (await opened(call)).search(query, call) : []),
      list: async (call) => (exists() && (await (await opened(call)).list?.(call))) || [],
      async clear(call) {
        await (await store)?.clear?.(call)
        await close(call)
        rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
        scope.state.set('created', false)
      },
      close,
    }
  }
}
