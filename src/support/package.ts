import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, extname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

const thisFile = fileURLToPath(import.meta.url)

/** Holds `src`, `adapters` and `benches`: the checkout itself, or `dist` once installed. */
export const codeRoot: string = join(dirname(thisFile), '..', '..')

/** `.ts` in a checkout, `.js` once installed. */
export const codeExtension: string = extname(thisFile)

/** Holds package.json and the files that are shipped as they are (samples, Python). */
export const packageRoot: string = codeExtension === '.ts' ? codeRoot : dirname(codeRoot)

export const packageVersion: string = JSON.parse(
  readFileSync(join(packageRoot, 'package.json'), 'utf8'),
).version

export function builtInAdapterPath(name: string): string {
  return join(codeRoot, 'adapters', `${name}${codeExtension}`)
}

export function builtInBenchmarkPath(name: string): string {
  return join(codeRoot, 'benches', name, `benchmark${codeExtension}`)
}

export function builtInAdapterNames(): string[] {
  return readdirSync(join(codeRoot, 'adapters'))
    .filter((file) => extname(file) === codeExtension)
    .map((file) => file.slice(0, -codeExtension.length))
    .sort()
}

export function builtInBenchmarkNames(): string[] {
  return readdirSync(join(codeRoot, 'benches'))
    .filter((name) => existsSync(builtInBenchmarkPath(name)))
    .sort()
}

/**
 * Loads a large dependency at its first use, which many runs never make. An `import()` would take
 * hundreds of turns of the event loop, and let all other work go first.
 */
export function loadNow<Module>(name: string): Module {
  return createRequire(import.meta.url)(name)
}

export type ImportModule = (path: string) => Promise<{ default?: unknown }>

/** Imports a file outside Vitest. Node 20 cannot load TypeScript by itself. */
export const importFile: ImportModule = async (path) => {
  // Our own files load as this one did.
  const isOurs = ['adapters', 'benches'].some((folder) =>
    path.startsWith(join(codeRoot, folder, '/')),
  )
  if (isOurs && path.endsWith(codeExtension))
    return import(/* @vite-ignore */ pathToFileURL(path).href)
  const { createJiti } = await import('jiti')
  return createJiti(import.meta.url, { interopDefault: false }).import(path)
}
