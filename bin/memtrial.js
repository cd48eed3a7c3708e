#!/usr/bin/env node
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const source = fileURLToPath(new URL('../cli/main.ts', import.meta.url))

// A checkout runs its source, so that the command is never a stale build.
if (existsSync(source)) {
  const { createJiti } = await import('jiti')
  await createJiti(import.meta.url).import(source)
} else {
  await import('../dist/cli/main.js')
}
