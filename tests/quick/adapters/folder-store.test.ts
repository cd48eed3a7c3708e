import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { inFolders } from '../../../adapters/shared/folder-store.ts'
import { newScope } from '../../../src/adapter/conformance/driver.ts'

function setUp() {
  const root = mkdtempSync(join(tmpdir(), 'memtrial-'))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const open = inFolders(root, ({ keepIn }) => ({
    add: ({ id }) => appendFileSync(join(keepIn, 'ids'), id),
    search: () => [{ text: readFileSync(join(keepIn, 'ids'), 'utf8') }],
  }))
  return { root, open, scope: newScope(0) }
}

test('a folder exists only between the first session and clear', async () => {
  const { root, open, scope } = setUp()
  expect(await open(scope).search()).toEqual([])
  expect(readdirSync(root)).toEqual([])
  await open(scope).add({ id: 'a' })
  expect(await open(scope).search()).toEqual([{ text: 'a' }])
  await open(scope).clear()
  expect(await open(scope).search()).toEqual([])
  expect(readdirSync(root)).toEqual([])
})

test('a kept store lies in the run folder, unless it was begun elsewhere', async () => {
  const { root, open, scope } = setUp()
  await open({ ...scope, keepIn: join(root, 'run') }).add({ id: 'kept' })
  expect(readdirSync(root)).toEqual(['run'])
  const begun = newScope(1)
  await open(begun).add({ id: 'begun' })
  expect(await open({ ...begun, keepIn: join(root, 'other') }).search()).toEqual([
    { text: 'begun' },
  ])
})

test.each(['close', 'clear'])('%s lets go of the backend’s files, once', async (method) => {
  const { root, scope } = setUp()
  const close = vi.fn()
  const store = inFolders(root, () => ({ add() {}, close }))(scope)
  await store.add({ id: 'a' })
  await store[method]()
  expect(close).toHaveBeenCalledOnce()
  await store.close()
  expect(close).toHaveBeenCalledOnce()
  expect(readdirSync(root)).toHaveLength(method === 'close' ? 1 : 0)
})

test('a folder that has been lost is an error, not a miss', async () => {
  const { root, open, scope } = setUp()
  await open(scope).add({ id: 'a' })
  rmSync(join(root, scope.id), { recursive: true })
  await expect(open(scope).search()).rejects.toThrow('is gone')
  await expect(open(scope).add({ id: 'b' })).rejects.toThrow('is gone')
})
