import { mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { pythonAdapter } from '../../src/adapter/python.ts'
import { scratchFolder } from './support/process.ts'

const ADAPTER = `
import json, pathlib, sys
top = pathlib.Path(__file__).parent.parent
sys.path += [str(top / "lib"), str(top / "site-packages")]
import memory, installed

class Store:
    def __init__(self, scope, options): pass
    def add(self, session): pass
    def search(self, query):
        from lazy import rank
`

test('a Python adapter names the code that it imports, now or on a later call', async () => {
  const top = realpathSync(scratchFolder())
  const files = {
    'bench/mine.py': ADAPTER,
    'lib/memory/__init__.py': '',
    'lib/lazy.py': 'import lazier\nraise SystemExit("Must not be imported yet")',
    'lib/lazier.py': '',
    'lib/unused.py': '',
    'site-packages/installed/__init__.py': '',
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(top, name)), { recursive: true })
    writeFileSync(join(top, name), text)
  }
  const file = join(top, 'bench/mine.py')
  const adapter = await pythonAdapter({ file, python: process.env.LIVE_PYTHON })
  await adapter.close({ signal: new AbortController().signal })
  expect(adapter.sources.map((path) => relative(top, path))).toEqual([
    'bench/mine.py',
    'lib/lazier.py',
    'lib/lazy.py',
    'lib/memory',
    'site-packages/installed',
  ])
})
